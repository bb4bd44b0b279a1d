// Games as links and as files.

import { asJson, request } from "./api.js";
import { element } from "./dom.js";

/** @import { Puzzle } from "./api.js" */

const IMAGE_PIXELS = 1200;

/** @param {string} name */
const pack = (name) => name.replace(",", ".");
/** @param {string} name */
const unpack = (name) => name.replace(".", ",");

/**
 * @param {Puzzle} puzzle
 * @param {string[]} path
 */
export function linkTo(puzzle, path) {
  const fields = {
    size: puzzle.size?.join("x"),
    shape: puzzle.shape?.join("-").replaceAll("#", "o"),
    preset: puzzle.preset,
    moves: puzzle.moves,
    closed: puzzle.closed ? "1" : "",
    clues: puzzle.clues?.map(([number, name]) => `${number}_${pack(name)}`).join("-"),
  };
  const given = Object.entries(fields).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return `${location.origin}${location.pathname}#${new URLSearchParams([...given, ["game", path.map(pack).join("-")]])}`;
}

/**
 * @param {string} hash
 * @returns {{ puzzle: Puzzle, path: string[] }}
 */
export function fromLink(hash) {
  const fields = new URLSearchParams(hash.slice(1));
  const list = (/** @type {string} */ name) => fields.get(name)?.split("-").filter(Boolean);
  const puzzle = {
    size: fields.get("size")?.split("x").map(Number),
    shape: list("shape")?.map((row) => row.replaceAll("o", "#")),
    preset: fields.get("preset") ?? undefined,
    moves: fields.get("moves") ?? undefined,
    closed: fields.has("closed"),
    clues: list("clues")?.map(
      (clue) => /** @type {[number, string]} */ ([Number.parseInt(clue, 10), unpack(clue.split("_")[1] ?? "")]),
    ),
  };
  return { puzzle, path: list("game")?.map(unpack) ?? [] };
}

/**
 * @param {Blob} content
 * @param {string} name
 */
export function download(content, name) {
  const link = Object.assign(element("a", ""), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * @param {Puzzle} puzzle
 * @param {string[]} path
 * @returns {Promise<Blob>} A PNG.
 */
export async function picture(puzzle, path) {
  const image = new Image();
  image.src = URL.createObjectURL(await (await request("picture", asJson({ puzzle, path }))).blob());
  await image.decode();
  const scale = IMAGE_PIXELS / Math.max(image.width, image.height);
  const canvas = Object.assign(element("canvas", ""), { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("the image cannot be made")))),
  );
}
