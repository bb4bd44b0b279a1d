// Draws a board: one element for each cell, and lines beneath and above them.

import { element, shape } from "./dom.js";

/** @import { Board, Cell } from "./api.js" */

/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * From blue to red as the numbers rise.
 * @param {number} share
 */
export const hue = (share) => 205 + 165 * share;

/** @param {string} name */
export const spoken = (name) => name.replace(/^(\d+),(\d+)$/, "row $1, column $2");

export class BoardView {
  /**
   * @param {HTMLElement} root
   * @param {Board} board
   * @param {(name: string) => void} [onTap] With this, the cells are buttons.
   */
  constructor(root, board, onTap) {
    const reach = (/** @type {"x" | "y"} */ axis) => Math.max(...board.cells.map((cell) => cell[axis])) + 0.5;
    const [height, width] = board.size ?? [reach("y"), reach("x")];
    this.board = board;
    this.places = new Map(board.cells.map((cell) => [cell.name, cell]));
    /** @type {Map<string, HTMLElement>} */
    this.cells = new Map(board.cells.map(({ name }) => [name, element(onTap ? "button" : "div", "cell")]));
    for (const { name, x, y } of board.cells) {
      const cell = this.cell(name);
      cell.dataset.cell = name;
      cell.style.left = `${(100 * x) / width}%`;
      cell.style.top = `${(100 * y) / height}%`;
      if (onTap) this.#makeTappable(cell, name, onTap);
    }
    const viewBox = `0 0 ${width} ${height}`;
    const lines = (board.lines ?? []).slice(0, 2000).map(([a, b]) => shape("path", { d: this.#curve(a, b) }));
    this.trail = shape("svg", { class: "trail", viewBox, "aria-hidden": "true" });
    root.classList.toggle("round", board.lines !== null);
    root.style.setProperty("--cell", `${100 / width}cqw`);
    root.style.setProperty("--ratio", String(width / height));
    root.style.aspectRatio = `${width} / ${height}`;
    root.replaceChildren(
      shape("svg", { class: "lines", viewBox, "aria-hidden": "true" }, ...lines),
      ...this.cells.values(),
      this.trail,
    );
    if (onTap) this.offerFocus(board.cells[0].name);
  }

  /** @param {string} name */
  cell(name) {
    return /** @type {HTMLElement} */ (this.cells.get(name));
  }

  /**
   * Makes this the one cell that Tab reaches.
   * @param {string} name
   */
  offerFocus(name) {
    for (const [other, cell] of this.cells) cell.tabIndex = other === name ? 0 : -1;
  }

  /**
   * @param {string[]} path
   * @param {number} from The first step to draw.
   * @param {number} width In cells.
   * @param {number} opacity
   */
  drawTrail(path, from, width, opacity) {
    const step = (/** @type {string} */ name, /** @type {number} */ index) => {
      const [a, b] = [this.#place(path[from + index]), this.#place(name)];
      const stroke = `hsl(${hue((from + index) / this.cells.size)} 72% 58%)`;
      return shape("path", { d: `M${a.x} ${a.y}L${b.x} ${b.y}`, stroke, "stroke-width": width, opacity });
    };
    this.trail.replaceChildren(...path.slice(from + 1).map(step));
  }

  /** @param {string} name */
  #place(name) {
    return /** @type {Cell} */ (this.places.get(name));
  }

  /**
   * @param {HTMLElement} cell
   * @param {string} name
   * @param {(name: string) => void} onTap
   */
  #makeTappable(cell, name, onTap) {
    cell.setAttribute("type", "button");
    cell.addEventListener("click", () => onTap(name));
    cell.addEventListener("focus", () => this.offerFocus(name));
    cell.addEventListener("keydown", (event) => {
      if (!(event.key in ARROWS)) return;
      event.preventDefault();
      const [[right, down], from] = [ARROWS[event.key], this.#place(name)];
      const ahead = (/** @type {Cell} */ to) => (to.x - from.x) * right + (to.y - from.y) * down;
      const cost = (/** @type {Cell} */ to) =>
        ahead(to) + 2 * Math.abs((to.x - from.x) * down + (to.y - from.y) * right);
      const [next] = this.board.cells.filter((to) => ahead(to) > 0.45).sort((a, b) => cost(a) - cost(b));
      if (next) this.cell(next.name).focus();
    });
  }

  /**
   * Bent if it would run through a third circle.
   * @param {string} from
   * @param {string} to
   */
  #curve(from, to) {
    const [a, b] = [this.#place(from), this.#place(to)];
    const [dx, dy] = [b.x - a.x, b.y - a.y];
    const length = Math.hypot(dx, dy);
    const across = (/** @type {Cell} */ cell) => ((cell.y - a.y) * dx - (cell.x - a.x) * dy) / length;
    const along = (/** @type {Cell} */ cell) => ((cell.x - a.x) * dx + (cell.y - a.y) * dy) / length;
    const blocker = this.board.cells.find(
      (cell) => along(cell) > 0.1 && along(cell) < length - 0.1 && Math.abs(across(cell)) < 0.5,
    );
    const bend = blocker ? (across(blocker) > 0.01 * Math.sign(a.y - 1) ? -1.4 : 1.4) / length : 0;
    return `M${a.x} ${a.y}Q${(a.x + b.x) / 2 - dy * bend} ${(a.y + b.y) / 2 + dx * bend} ${b.x} ${b.y}`;
  }
}
