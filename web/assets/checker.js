// The dialog that checks a pasted or uploaded grid.

import { request } from "./api.js";
import { BoardView } from "./board.js";
import { byId, element, explain, find, sentence } from "./dom.js";

/** @import { Board, Puzzle, Review } from "./api.js" */
/** @typedef {Review & { board: Board, numbers: [number, string][] }} Checked */

const dialog = find("check-dialog", HTMLDialogElement);
const [file, isHere] = ["file", "here"].map((name) => find(`check-${name}`, HTMLInputElement));

/**
 * @param {Checked} grid
 * @param {() => void} open
 */
function describe(grid, open) {
  const drawing = element("div", "board");
  const view = new BoardView(drawing, grid.board);
  for (const [number, name] of grid.numbers) view.cell(name).textContent = String(number);
  for (const place of grid.problem_cells.flat()) view.cell(String(place)).classList.add("wrong");
  const button = element("button", "", grid.id ? "Open it on the board" : `Play on from ${grid.path.length}`);
  button.addEventListener("click", open);
  const tone = { solved: "good", unfinished: "" }[grid.verdict] ?? "bad";
  return element(
    "section",
    "stack",
    element("h2", tone, sentence(grid.verdict)),
    ...[...grid.problems, grid.outlook ?? ""].filter(Boolean).map((text) => element("p", "", sentence(text))),
    grid.id ? element("code", "", grid.id) : "",
    drawing,
    ...grid.notes.map((note) => element("p", "muted", sentence(note))),
    button,
  );
}

/**
 * @param {() => Puzzle} currentPuzzle
 * @param {(puzzle: Puzzle, path: string[]) => void} open
 */
export function setUpChecker(currentPuzzle, open) {
  /** @param {BodyInit} body */
  async function check(body) {
    const named = isHere.checked ? currentPuzzle() : null;
    const query = named ? `?${new URLSearchParams({ puzzle: JSON.stringify(named) })}` : "";
    /** @param {Checked} grid */
    const opener = (grid) => () => {
      open(named ?? { size: grid.board.size ?? undefined }, grid.path.map(String));
      dialog.close();
    };
    const result = byId("check-result");
    try {
      /** @type {{ grids: Checked[] }} */
      const { grids } = await (await request(`check${query}`, { method: "POST", body })).json();
      result.replaceChildren(...grids.map((grid) => describe(grid, opener(grid))));
    } catch (error) {
      result.replaceChildren(element("p", "notice", explain(error)));
    }
    result.scrollIntoView({ block: "nearest" });
  }

  byId("check").addEventListener("click", () => {
    const { shape, preset, moves, closed } = currentPuzzle();
    isHere.checked = Boolean(shape || preset || moves || closed);
    dialog.showModal();
  });
  byId("check-run").addEventListener("click", () => check(find("check-text", HTMLTextAreaElement).value));
  file.addEventListener("change", async () => {
    if (file.files?.length) await check(file.files[0]);
    file.value = "";
  });
}
