// The owner of the game on a ruleset's board: its moves, who plays them, and the games that came before it.
//
// Each tab has its own game, so that two computers never answer one move. Every game is also put on a list that
// all tabs share, so that nothing which replaces a game can lose it.

import { greeting } from "../transport/transport.js";
import { keep, recall } from "./storage.js";

/**
 * @typedef {{choices: string, patch: string}} Rules
 * @typedef {Rules & {position: string, moves: string[]}} Game
 * @typedef {{text: string, isError: boolean}} Notice
 *
 * @typedef {object} MatchState
 * @property {Game} game Its moves include any that have been taken back.
 * @property {number} at How many of the moves are on the board.
 * @property {boolean} isHeld The computer waits to be told to play.
 * @property {Notice | null} notice Stays until the next move.
 * @property {Game | null} previous The game that this one replaced.
 * @property {{text: string, isOpen: boolean} | null} setup A position that is being set up.
 */

/** How many games of one ruleset are listed. */
const LISTED = 50;
/** @type {Map<string, Match>} */
const matches = new Map();

/** @type {(one: Rules, other: Rules) => boolean} */
const isSameRules = (one, other) => one.choices === other.choices && one.patch === other.patch;

/** @type {(whole: Omit<Game, keyof Rules>, part: Omit<Game, keyof Rules>) => boolean} */
const beginsWith = (whole, part) =>
  whole.position === part.position && part.moves.every((move, index) => move === whole.moves[index]);

/** @type {(whole: Game, part: Game) => boolean} */
const includes = (whole, part) => isSameRules(whole, part) && beginsWith(whole, part);

/** @param {Game} game */
const isBlank = (game) => !game.position && game.moves.length === 0;

/** @param {any} game */
const isGame = (game) => typeof game?.position === "string" && Array.isArray(game.moves);

/** Dispatches `change` whenever it changes. */
export class Match extends EventTarget {
  /**
   * @param {string} name The ruleset's.
   * @param {string[]} players Who plays from each seat, until the user chooses.
   */
  static of(name, players = []) {
    const match = matches.get(name) ?? new Match(name, players);
    matches.set(name, match);
    return match;
  }

  /**
   * @param {string} name
   * @param {string[]} players
   */
  constructor(name, players) {
    super();
    this.keys = {
      state: `match:${greeting.key}:${name}`,
      list: `games:${greeting.key}:${name}`,
      players: `players:${name}`,
    };
    const kept = [recall(this.keys.state, "sessionStorage"), recall(this.keys.state)].find((it) => isGame(it?.game));
    const game = { choices: "", patch: "", position: "", moves: [] };
    /** @type {MatchState} */
    this.state = { game, at: 0, isHeld: false, notice: null, previous: null, setup: null, ...kept };
    /** @type {string[]} */
    this.players = recall(this.keys.players) ?? players;
  }

  get game() {
    return this.state.game;
  }

  get at() {
    return this.state.at;
  }

  /** The moves that are on the board. */
  get line() {
    return { position: this.game.position, moves: this.game.moves.slice(0, this.at) };
  }

  /** Whether a computer must be told before it plays, since it would write over later moves or something to be read. */
  get isPaused() {
    return this.state.isHeld || this.at < this.game.moves.length;
  }

  /** @returns {Game[]} The latest first. None is the beginning of another. */
  get listed() {
    const games = recall(this.keys.list);
    return Array.isArray(games) ? games.filter(isGame) : [];
  }

  /** The listed games, but for the one on the board. */
  get earlier() {
    return this.listed.filter((game) => !includes(this.game, game));
  }

  /** @param {number} seat */
  playerOf(seat) {
    return this.players[seat] ?? "person";
  }

  /** @param {Partial<MatchState>} changes */
  update(changes) {
    this.state = { ...this.state, ...changes };
    keep(this.keys.state, this.state, "sessionStorage");
    keep(this.keys.state, this.state);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {Game} game */
  list(game) {
    if (isBlank(game)) return;
    const games = this.listed;
    const longest = games.find((other) => includes(other, game)) ?? game;
    keep(this.keys.list, [longest, ...games.filter((other) => !includes(longest, other))].slice(0, LISTED));
  }

  /**
   * Puts another game on the board, after listing the one that was there.
   * @param {Game} game
   * @param {Partial<MatchState>} changes
   */
  replace(game, changes = {}) {
    const isKeptWhole = isBlank(this.game) || includes(game, this.game);
    this.list(this.game);
    this.list(game);
    const previous = isKeptWhole ? this.state.previous : this.game;
    this.update({ game, at: game.moves.length, isHeld: false, notice: null, previous, ...changes });
  }

  /**
   * Takes up the game that an address names. One that names no moves leaves the game as it was.
   * @param {Rules} rules
   * @param {{position: string, moves: string[], at: number, isWitness: boolean} | null} line
   */
  follow(rules, line) {
    const elsewhere = { isHeld: true, setup: this.state.setup && { ...this.state.setup, isOpen: false } };
    if (!line) {
      if (isSameRules(this.game, rules)) return;
      const latest = this.listed.find((game) => isSameRules(game, rules));
      this.replace(latest ?? { ...rules, position: "", moves: [] }, { ...elsewhere, isHeld: false });
    } else if (beginsWith(this.game, line) && !line.isWitness) {
      // The browser's Back button leads to such an address, and should not cost the moves made since.
      this.update({ game: { ...this.game, ...rules }, at: line.at });
    } else {
      this.replace({ ...rules, position: line.position, moves: line.moves }, { ...elsewhere, at: line.at });
    }
  }

  /** @param {number} at */
  step(at) {
    this.update({ at });
  }

  /**
   * Adds moves that the rules allow. Any later moves stay only in the list, unless two people are retracing them.
   * A run of lots is one change, because browsers limit how often a page may change its address.
   * @param {string[]} names
   */
  advance(names) {
    const game = { ...this.game, moves: [...this.line.moves, ...names] };
    const isRetraced = beginsWith(this.game, game) && this.players.every((player) => !player || player === "person");
    if (isRetraced) this.update({ at: game.moves.length, notice: null });
    else this.replace(game);
  }

  /** Lets the computer play on from the position on the board. */
  release() {
    this.replace({ ...this.game, ...this.line });
  }

  /**
   * @param {number} seat
   * @param {string} player
   */
  seat(seat, player) {
    this.players[seat] = player;
    keep(this.keys.players, this.players);
    this.update({ isHeld: false });
  }
}
