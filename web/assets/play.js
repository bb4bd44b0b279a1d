// The game's page: it turns taps and keys into moves.

import { Refusal } from "./api.js";
import { setUpChecker } from "./checker.js";
import { byId, explain, fill, find } from "./dom.js";
import { Game } from "./game.js";
import { setUpNewGame } from "./new-game.js";
import { PlayView } from "./play-view.js";
import { load, save } from "./saved.js";
import { download, fromLink, linkTo, picture } from "./share.js";

/** @import { Options } from "./play-view.js" */

const game = new Game();
const view = new PlayView((cell) => act(() => game.position?.moves.includes(cell) && game.place(cell)));
/** @type {Options} */
const options = { foresight: true, weighted: false, symbols: "numbers", .../** @type {object} */ (load("options")) };
/** @type {string | null} */
let hint = null;
let turn = Promise.resolve();

const show = () => view.show(game, options, hint);
/** @param {unknown} error */
const complain = (error) => fill(byId("error"), explain(error));

/**
 * Actions run in order, so that quick taps are neither lost nor judged on an old position.
 * @param {() => unknown} action
 */
function act(action) {
  turn = turn.then(async () => {
    hint = null;
    fill(byId("error"));
    try {
      await action();
    } catch (error) {
      complain(error);
    }
    show();
    if (options.foresight && game.position) game.advise().then(show, complain);
  });
}

async function giveHint() {
  await game.advise();
  const [best] = (game.advice ?? [])
    .filter((move) => move.winnable)
    .sort((a, b) => (b.solutions?.log10 ?? 0) - (a.solutions?.log10 ?? 0));
  if (!best && !game.isLost) throw new Error("no winning move was found in time; ask again after another move");
  hint = best?.cell ?? null;
  if (hint) view.board?.cell(hint).focus();
}

function focusNextMove() {
  const moves = game.position?.moves ?? [];
  const current = moves.findIndex((cell) => view.board?.cell(cell) === document.activeElement);
  if (moves.length) view.board?.cell(moves[(current + 1) % moves.length]).focus();
}

async function share() {
  const link = find("share-link", HTMLInputElement);
  link.value = linkTo(game.puzzle, game.path);
  find("share-dialog", HTMLDialogElement).showModal();
  link.select();
  // A page without TLS has no clipboard.
  const isCopied = await navigator.clipboard?.writeText(link.value).then(
    () => true,
    () => false,
  );
  fill(
    byId("share-note"),
    `${isCopied ? "The link is copied." : "Copy this link."} It works for anyone who can reach this server.`,
  );
}

/** The link gives way to the saved game, so that a reload keeps later moves. */
async function openLink() {
  const { puzzle, path } = fromLink(location.hash);
  await game.open(puzzle, path);
  history.replaceState(null, "", location.pathname);
}

/** @type {Record<string, () => unknown>} */
const actions = {
  undo: () => game.goTo(game.length - 1),
  redo: () => game.goTo(game.length + 1),
  restart: () => game.goTo(0),
  recover: () => game.recover(),
  hint: giveHint,
  "save-image": async () => download(await picture(game.puzzle, game.path), "leapcount.png"),
  "save-text": () => download(new Blob([game.position?.text ?? ""], { type: "text/plain" }), "leapcount.txt"),
};
for (const [id, action] of Object.entries(actions)) byId(id).addEventListener("click", () => act(action));
byId("share").addEventListener("click", share);

for (const name of /** @type {const} */ (["foresight", "weighted"])) {
  const box = find(name, HTMLInputElement);
  box.checked = options[name];
  box.addEventListener("change", () => act(() => save("options", Object.assign(options, { [name]: box.checked }))));
}
const symbols = find("symbols", HTMLSelectElement);
symbols.value = options.symbols;
symbols.addEventListener("change", () =>
  act(() => save("options", Object.assign(options, { symbols: symbols.value }))),
);

for (const button of document.querySelectorAll("[data-close]"))
  button.addEventListener("click", () => button.closest("dialog")?.close());

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.target instanceof HTMLSelectElement || document.querySelector("dialog[open]")) return;
  const { undo, redo } = actions;
  /** @type {Record<string, () => unknown>} */
  const keys =
    event.ctrlKey || event.metaKey
      ? { z: event.shiftKey ? redo : undo, y: redo }
      : { u: undo, r: redo, h: giveHint, n: focusNextMove };
  const action = keys[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  act(action);
});

setUpNewGame((puzzle) => act(() => game.open(puzzle, [])));
setUpChecker(
  () => game.puzzle,
  (puzzle, path) => act(() => game.open(puzzle, path)),
);
addEventListener("hashchange", () => act(openLink));
act(async () => {
  await game.resume().catch((error) => (error instanceof Refusal ? game.open({}, []) : Promise.reject(error)));
  if (location.hash) await openLink();
});
