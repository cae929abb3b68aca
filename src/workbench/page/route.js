// The address holds the view, the game and its moves, so that a reload or a bookmark restores them.

const BLANK = {
  view: "",
  game: "",
  /** In a shared link, the ruleset itself in place of `game`. */
  carried: "",
  choices: "",
  patch: "",
  position: "",
  /** Parted by spaces. */
  moves: "",
  /** How many of the moves are on the board, if not all. */
  at: "",
  /** The latest move is to be played out on arrival. */
  watch: "",
  /** A line of the ruleset to show on arrival. */
  line: "",
  /** A colon, then the choices of the audit whose witness this is. A witness may have others. */
  audited: "",
  other: "",
  otherChoices: "",
  otherPatch: "",
};

/** An address with these leaves the game on the board as it is. */
export const NO_LINE = { position: "", moves: "", at: "" };

/** @typedef {typeof BLANK} Route */

/** The address of the view that is on show. The browser's own changes a moment before the view does. */
let shown = "";

/** @returns {Route} */
export function current() {
  return { ...BLANK, ...Object.fromEntries(new URLSearchParams(location.hash.slice(1))) };
}

/** @param {Partial<Route>} route */
export function address(route) {
  return `#${new URLSearchParams(Object.entries(route).filter(([, value]) => value))}`;
}

/** @param {Partial<Route>} route */
export function go(route) {
  location.hash = address(route);
}

/** Notes that the view of the present address is being shown. */
export function arrive() {
  shown = location.hash;
  return current();
}

/**
 * Notes a change in the address without leaving the view, unless the user is already on the way to another.
 * @param {Partial<Route>} changes
 */
export function remember(changes) {
  const changed = address({ ...current(), ...changes });
  if (location.hash !== shown || changed === shown) return current();
  history.replaceState(null, "", changed);
  return arrive();
}

/** Draws the view afresh. */
export function refresh() {
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/**
 * The line of play that an address names, if it names one.
 * @param {Route} route
 */
export function lineIn({ position, moves: written, at, watch }) {
  const [moves, isWitness] = [written.split(" ").filter(Boolean), watch === "yes"];
  if (!position && !written && !at && !isWitness) return null;
  return { position, moves, at: /^\d+$/.test(at) ? Math.min(Number(at), moves.length) : moves.length, isWitness };
}

/**
 * A line of play as an address has it. One with no moves says `at=0`, to tell it from an address with no line.
 * @param {import("./types.js").Line} line
 */
export function lineParts({ position, moves }, at = moves.length) {
  return { position, moves: moves.join(" "), at: at < moves.length || at === 0 ? String(at) : "" };
}
