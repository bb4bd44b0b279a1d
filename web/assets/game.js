// One game in progress. The server knows the rules; this only remembers the moves.

import { post } from "./api.js";
import { load, save } from "./saved.js";

/** @import { Advice, Position, Puzzle, Review } from "./api.js" */

export class Game {
  /** @type {Puzzle} */
  puzzle = {};
  /** The moves played, and after them those that were undone. @type {string[]} */
  line = [];
  length = 0;
  /** @type {Position | null} */
  position = null;
  /** `null` until it is asked for. @type {Advice[] | null} */
  advice = null;
  #advising = new AbortController();

  get path() {
    return this.line.slice(0, this.length);
  }

  get isLost() {
    return (
      this.position?.verdict !== "solved" &&
      (this.position?.moves.length === 0 || !!this.advice?.every((move) => move.winnable === false))
    );
  }

  /** The best score on this puzzle, if it was ever won. */
  get best() {
    return Number(load(this.#bestKey())) || null;
  }

  async resume() {
    const saved = /** @type {Partial<Game> | null} */ (load("game"));
    await this.open(saved?.puzzle ?? {}, saved?.line ?? [], saved?.length);
  }

  /**
   * Nothing changes if the server refuses.
   * @param {Puzzle} puzzle
   * @param {string[]} line
   */
  async open(puzzle, line, length = line.length) {
    /** @type {Position} */
    const position = await post("position", { puzzle, path: line.slice(0, length) });
    this.#advising.abort();
    Object.assign(this, { puzzle, line, length, position, advice: null });
    save("game", { puzzle, line, length });
    if (position.id && position.score > (this.best ?? 0)) save(this.#bestKey(), position.score);
  }

  /** @param {string} cell */
  async place(cell) {
    await this.open(this.puzzle, this.line[this.length] === cell ? this.line : [...this.path, cell], this.length + 1);
  }

  /** @param {number} length */
  async goTo(length) {
    await this.open(this.puzzle, this.line, Math.min(Math.max(length, 0), this.line.length));
  }

  /** A later move calls it off. */
  async advise() {
    if (this.advice) return;
    this.#advising.abort();
    this.#advising = new AbortController();
    const { signal } = this.#advising;
    try {
      const { moves } = await post("advice", { puzzle: this.puzzle, path: this.path }, { signal });
      if (!signal.aborted) this.advice = moves;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  }

  async recover() {
    /** @type {Review} */
    const review = await post("review", { puzzle: this.puzzle, path: this.path });
    if (review.last_winnable === null) throw new Error(review.outlook ?? "the game is already won");
    await this.goTo(review.last_winnable);
  }

  #bestKey() {
    const board = this.position?.board;
    return `best.${board?.title}.${board?.cells.map((cell) => `${cell.name}:${cell.clue ?? ""}`).join(" ")}`;
  }
}
