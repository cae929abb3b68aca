// Asks for the computer's moves. The stronger players first learn the game, which may take many seconds.

import { call } from "../transport/transport.js";

/** @import { Line, Subject } from "../types.js" */

/** A wait that is shorter than this needs no explaining. */
const PATIENCE_MILLISECONDS = 500;

export class Computer {
  constructor() {
    /** @type {{key: string, stopper: AbortController, learnt: Promise<unknown>} | null} */
    this.lesson = null;
  }

  /**
   * @param {Subject} subject
   * @param {Line} line
   * @param {string} player A level, or `hint`.
   * @returns {Promise<{name: string, further: string[], reason: string}>}
   */
  think(subject, line, player) {
    return call("think", { subject, ...line, player, seed: crypto.getRandomValues(new Uint32Array(1))[0] });
  }

  /**
   * Waits until a player knows the game. A lesson that is under way goes on, so that taking a move back does not waste it.
   * @param {Subject} subject
   * @param {string} player
   * @param {() => void} explain Called if it takes long.
   */
  async learn(subject, player, explain) {
    const key = JSON.stringify([subject, player]);
    if (this.lesson?.key !== key) {
      this.dismiss();
      const stopper = new AbortController();
      this.lesson = { key, stopper, learnt: call("learn", { subject, player }, stopper.signal) };
    }
    const [lesson, timer] = [this.lesson, setTimeout(explain, PATIENCE_MILLISECONDS)];
    try {
      await lesson.learnt;
    } finally {
      clearTimeout(timer);
      if (this.lesson === lesson) this.lesson = null;
    }
  }

  /** Gives up any lesson. */
  dismiss() {
    this.lesson?.stopper.abort();
    this.lesson = null;
  }
}
