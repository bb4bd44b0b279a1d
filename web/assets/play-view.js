// Shows a game: the board, the state in words, and the legal moves.

import { BoardView, hue, spoken } from "./board.js";
import { byId, element, fill, find, sentence } from "./dom.js";
import { grouped, typeset } from "./numbers.js";

/** @import { Advice, Position } from "./api.js" */
/** @import { Game } from "./game.js" */
/** @typedef {{ foresight: boolean, weighted: boolean, symbols: string }} Options */

const MOST_LISTED = 8;
const SHAPES = [..."●▲■◆★♥♣♠✚✿"];
const ROMAN = Object.entries({
  CM: 900,
  D: 500,
  CD: 400,
  C: 100,
  XC: 90,
  L: 50,
  XL: 40,
  X: 10,
  IX: 9,
  V: 5,
  IV: 4,
  I: 1,
});

/** @type {Record<string, (number: number) => string>} */
const SYMBOLS = {
  numbers: String,
  letters: (number) =>
    number ? SYMBOLS.letters(Math.floor((number - 1) / 26)) + String.fromCharCode(65 + ((number - 1) % 26)) : "",
  roman: (number) => {
    const [letters, value] = ROMAN.find(([, value]) => value <= number) ?? ["", 0];
    return value ? letters + SYMBOLS.roman(number - value) : "";
  },
  shapes: (number) => SHAPES[(number - 1) % SHAPES.length],
};

/** @param {Advice | undefined} advice */
function fate(advice) {
  if (!advice) return "";
  if (advice.winnable === null) return "unknown";
  return advice.winnable ? "can be won" : "loses";
}

/** @param {Advice | undefined} advice */
function ways(advice) {
  if (!advice?.winnable || !advice.solutions) return "";
  const { kind, text } = advice.solutions;
  return `${{ estimate: "about ", at_least: "at least " }[kind] ?? ""}${text} way${text === "1" ? "" : "s"}`;
}

/**
 * What fits in a cell.
 * @param {Advice} advice
 */
function badge({ winnable, solutions }) {
  if (!winnable || !solutions) return winnable === null ? "?" : "×";
  const power = Math.floor(solutions.log10 ?? 0);
  if (solutions.kind === "at_least") return "✓";
  return power < 3
    ? element("small", "", solutions.text)
    : element("small", "", "10", element("sup", "", String(power)));
}

export class PlayView {
  /** @type {BoardView | null} */
  board = null;
  #drawn = "";

  /** @param {(name: string) => void} onTap */
  constructor(onTap) {
    this.onTap = onTap;
  }

  /**
   * @param {Game} game
   * @param {Options} options
   * @param {string | null} hint
   */
  show(game, options, hint) {
    const { position } = game;
    if (!position) return;
    const drawing = JSON.stringify(position.board);
    if (!this.board || drawing !== this.#drawn) this.board = new BoardView(byId("board"), position.board, this.onTap);
    this.#drawn = drawing;
    const advice = new Map(options.foresight ? game.advice?.map((move) => [move.cell, move]) : []);
    showCells(this.board, game.path, position, advice, options, hint);
    showState(game, position, options, hint);
    const row = (/** @type {string} */ cell) => {
      const tone = { true: "good", false: "bad" }[String(advice.get(cell)?.winnable)] ?? "";
      const parts = [
        element("span", tone, fate(advice.get(cell))),
        element("span", "", ...typeset(ways(advice.get(cell)))),
      ];
      return element("li", "", element("b", "", cell), ...parts);
    };
    fill(byId("moves"), ...(options.foresight && position.moves.length <= MOST_LISTED ? position.moves.map(row) : []));
  }
}

/**
 * @param {BoardView} view
 * @param {string[]} path
 * @param {Position} position
 * @param {Map<string, Advice>} advice
 * @param {Options} options
 * @param {string | null} hint
 */
function showCells(view, path, { board, moves, id }, advice, options, hint) {
  const numbers = new Map(path.map((name, index) => [name, index + 1]));
  const isOpening = path.length === 0 && moves.length > 10;
  for (const { name, clue, weight } of board.cells) {
    const [cell, placed, move, isLegal] = [view.cell(name), numbers.get(name), advice.get(name), moves.includes(name)];
    const number = placed ?? clue;
    const symbol = number ? (SYMBOLS[options.symbols] ?? String)(number) : "";
    const classes = {
      cell: true,
      placed,
      clue,
      long: symbol.length > 3,
      head: placed === path.length,
      legal: isLegal,
      opening: isOpening,
      wins: !isOpening && move?.winnable,
      loses: move?.winnable === false,
      hinted: name === hint,
    };
    cell.className = Object.entries(classes)
      .flatMap(([name, isOn]) => (isOn ? [name] : []))
      .join(" ");
    cell.style.setProperty("--hue", String(hue((placed ?? 0) / board.cells.length)));
    cell.replaceChildren(symbol || (move && !(isOpening && move.winnable) ? badge(move) : ""));
    const corner = [board.lines ? name : "", options.weighted ? `×${weight}` : ""].join("");
    if (corner) cell.dataset.corner = corner;
    else delete cell.dataset.corner;
    const content = number ? `${clue ? "clue " : ""}${number}` : "empty";
    const facts = [
      content,
      options.weighted ? `weight ${weight}` : "",
      isLegal ? "legal move" : "",
      fate(move),
      ways(move),
    ];
    cell.setAttribute("aria-label", `${spoken(name)}: ${facts.filter(Boolean).join(", ")}`);
    cell.setAttribute("aria-disabled", String(!isLegal));
    cell.title = ways(move);
  }
  // Where lines keep numbers apart, a line between them would mislead.
  view.drawTrail(board.lines ? [] : path, id ? 0 : Math.max(path.length - 4, 0), id ? 0.035 : 0.06, id ? 0.3 : 0.45);
  if (!byId("board").contains(document.activeElement)) view.offerFocus(moves[0] ?? path.at(-1) ?? board.cells[0].name);
}

/**
 * @param {Game} game
 * @param {Position} position
 * @param {Options} options
 * @param {string | null} hint
 */
function showState(game, { board, id, moves, obstacle, score }, options, hint) {
  const progress = `${game.length} of ${board.cells.length}`;
  const next = `Place ${game.length + 1}: ${moves.length} legal move${moves.length === 1 ? "" : "s"}.`;
  let [state, detail, tone] = [game.length ? progress : "Choose where 1 goes", game.length ? next : board.rules, ""];
  if (id) [state, detail, tone] = ["You won!", `All ${game.length} numbers are placed.`, "good"];
  else if (obstacle) [state, detail, tone] = ["This board cannot be filled", sentence(obstacle), "bad"];
  else if (moves.length === 0) [state, detail, tone] = [`Stuck at ${progress}`, "No move is left.", "bad"];
  else if (game.isLost) [detail, tone] = ["This game can no longer be won.", "bad"];
  else if (hint) detail = `Try ${spoken(hint)}.`;
  fill(byId("state"), state);
  fill(byId("detail"), detail);
  byId("state").className = tone;
  fill(byId("rules"), board.rules);
  fill(byId("solution-id"), id ?? "");
  fill(
    byId("score"),
    options.weighted ? `Score ${grouped(score)} · best win ${game.best ? grouped(game.best) : "none yet"}` : "",
  );
  byId("win").hidden = !id;
  byId("recover").hidden = !game.isLost || game.length === 0 || obstacle !== null;
  const isUseless = {
    undo: !game.length,
    restart: !game.length,
    redo: game.length === game.line.length,
    hint: !moves.length,
  };
  for (const [button, isDisabled] of Object.entries(isUseless)) find(button, HTMLButtonElement).disabled = isDisabled;
  find("sheet", HTMLAnchorElement).search = String(new URLSearchParams({ puzzle: JSON.stringify(game.puzzle) }));
}
