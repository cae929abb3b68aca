// What the browser remembers of small things. It is written at once, so that closing the page loses nothing.

const PREFIX = "sower:1:";

/** @typedef {"localStorage" | "sessionStorage"} Area Shared by all tabs, or this tab's own. */

/**
 * @param {string} key
 * @param {Area} area
 * @returns {any} `null` if nothing is stored, or the browser keeps no storage.
 */
export function recall(key, area = "localStorage") {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null");
  } catch {
    return null;
  }
}

/**
 * Stores a value, or forgets it if it is `null`, and says whether the browser allowed it.
 * @param {string} key
 * @param {unknown} value
 * @param {Area} area
 */
export function keep(key, value, area = "localStorage") {
  try {
    if (value === null) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/**
 * The rest of each shared key that begins so, in order.
 * @param {string} start
 */
export function keysUnder(start) {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
    return keys.map((key) => key.slice((PREFIX + start).length)).sort();
  } catch {
    return [];
  }
}

/**
 * @param {string} key
 * @param {() => unknown} listener Called when another tab changes what is stored under the key.
 */
export function onStored(key, listener) {
  addEventListener("storage", (event) => event.key === PREFIX + key && listener());
}

/** A name that nothing else has. `crypto.randomUUID` is missing on a site that is not secure. */
export function newId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
