// The list of words that could stand at the editor's cursor. It opens as a word is typed, or at Ctrl-Space.

import { announce, counted, fill, html, worded } from "../dom.js";
import { Refusal, call } from "../transport/transport.js";
import { retype } from "./typing.js";

/** @import { OfferedWords } from "../types.js" */

const TYPING_MILLISECONDS = 200;
const MOST_WORDS = 60;
/** The text before the cursor ends in two letters of a word, or in a tag's sign. */
const WORD_BEGUN = /(\p{L}[\p{L}-]|@\p{L}?)$/u;

export class Completer {
  /**
   * @param {import("./workspace.js").Workspace} workspace
   * @param {HTMLTextAreaElement} input
   * @param {import("../table/listing.js").Listing} listing
   */
  constructor(workspace, input, listing) {
    this.workspace = workspace;
    this.input = input;
    this.listing = listing;
    /** @type {OfferedWords["words"]} */
    this.words = [];
    this.start = this.chosen = this.timer = 0;
    /** Counts openings and closings, so that a late answer is dropped. */
    this.turn = 0;
    /** The user has asked for the list or moved in it, so Enter takes a word and begins no line. */
    this.isEngaged = false;
    this.element = html("ul", {
      id: "completions",
      class: "completions",
      role: "listbox",
      "aria-label": "Words",
      hidden: true,
    });
    // The text box must keep the focus.
    this.element.addEventListener("mousedown", (event) => event.preventDefault());
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", "completions");
    input.addEventListener("input", (event) => {
      this.close();
      const isTyped =
        event instanceof InputEvent && event.inputType.startsWith("insert") && !event.inputType.includes("From");
      if (isTyped && WORD_BEGUN.test(input.value.slice(0, input.selectionEnd).slice(-2))) {
        this.timer = setTimeout(() => this.open(false), TYPING_MILLISECONDS);
      }
    });
    for (const name of ["blur", "pointerdown"]) input.addEventListener(name, () => this.close());
    listing.element.addEventListener("scroll", () => this.element.hidden || this.place());
    workspace.signal.addEventListener("abort", () => this.close());
  }

  /** @param {boolean} isAsked */
  async open(isAsked) {
    const [turn, { value, selectionEnd: cursor }] = [(this.turn += 1), this.input];
    const offered = /** @type {OfferedWords | null} */ (
      await call("complete", { subject: this.workspace.subject(value), cursor }).catch((error) => {
        if (error instanceof Refusal) return null;
        throw error;
      })
    );
    if (!offered || turn !== this.turn || value !== this.input.value || cursor !== this.input.selectionEnd) return;
    const typed = value.slice(offered.start, cursor).toLowerCase();
    const words = offered.words.filter(([word]) => word.toLowerCase().startsWith(typed));
    // A word that is already whole needs no list, unless one is asked for.
    this.words = !isAsked && words.some(([word]) => word === typed) ? [] : words.slice(0, MOST_WORDS);
    [this.start, this.isEngaged] = [offered.start, isAsked];
    if (isAsked || this.words.length) announce(`${counted(this.words.length, "word")} to choose from.`);
    if (!this.words.length) return;
    const items = this.words.map(([word, meaning], index) =>
      html(
        "li",
        { id: `word-${index}`, role: "option", click: () => this.take(index) },
        html("code", {}, word),
        " ",
        html("small", {}, worded(meaning)),
      ),
    );
    fill(this.element, items).hidden = false;
    this.place();
    this.choose(0);
  }

  /** Puts the list under the cursor's line, or above it where the window ends. */
  place() {
    const number = this.input.value.slice(0, this.start).split("\n").length;
    const line = this.listing.own.children[number - 1]?.getBoundingClientRect();
    if (!line) return;
    const { style, offsetHeight } = this.element;
    const fitsBelow = line.bottom + offsetHeight <= (visualViewport?.height ?? innerHeight);
    style.top = `${fitsBelow ? line.bottom : Math.max(0, line.top - offsetHeight)}px`;
    style.left = `${this.input.getBoundingClientRect().left}px`;
    style.width = `${this.input.clientWidth}px`;
  }

  /** @param {number} index */
  choose(index) {
    const items = [...this.element.children];
    this.chosen = (index + items.length) % items.length;
    items.forEach((item, at) => item.setAttribute("aria-selected", String(at === this.chosen)));
    this.input.setAttribute("aria-activedescendant", items[this.chosen].id);
    items[this.chosen].scrollIntoView({ block: "nearest" });
  }

  /** @param {number} index */
  take(index) {
    retype(this.input, { start: this.start, end: this.input.selectionEnd, text: this.words[index][0] });
    this.close();
  }

  close() {
    clearTimeout(this.timer);
    this.turn += 1;
    this.element.hidden = true;
    this.input.removeAttribute("aria-activedescendant");
  }

  /**
   * Says whether the key was for the list.
   * @param {KeyboardEvent} event
   */
  press({ key, ctrlKey, shiftKey }) {
    if (key === " " && ctrlKey) {
      this.open(true);
    } else if (this.element.hidden) {
      if (key.startsWith("Arrow")) this.close();
      return false;
    } else if (key === "ArrowDown" || key === "ArrowUp") {
      this.isEngaged = true;
      this.choose(this.chosen + (key === "ArrowDown" ? 1 : -1));
    } else if ((key === "Tab" && !shiftKey) || (key === "Enter" && this.isEngaged)) {
      this.take(this.chosen);
    } else {
      this.close();
      return key === "Escape";
    }
    return true;
  }
}
