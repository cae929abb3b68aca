// A ruleset's text in colour, with the files that it extends, in which lines light up.

import { fill, html } from "../dom.js";

/** @import { Inspection, Lines, Tokens } from "../types.js" */

/** @param {Tokens} tokens */
const textOf = (tokens) => tokens.map(([, text]) => text).join("");

/** @param {Tokens} tokens */
const coloured = (tokens) => tokens.map(([kind, text]) => (kind ? html("span", { class: kind }, text) : text));

/**
 * A line exactly as it is typed.
 * @param {Tokens} tokens
 */
function line(tokens) {
  return html("div", { class: "line" }, coloured(tokens));
}

/**
 * A line to read. The tag or comment that ends it stands at the right, or under it where there is no room.
 * @param {Tokens} tokens
 */
export function packedLine(tokens) {
  const lastWord = tokens.findLastIndex(([kind, text]) => text.trim() && !["tag", "text", "comment"].includes(kind));
  const remark = tokens.findIndex(([kind], index) => index > lastWord && ["tag", "comment"].includes(kind));
  if (lastWord < 0 || remark < 0) return html("div", { class: "line packed" }, coloured(tokens));
  /** @type {Tokens} */
  const words = tokens
    .slice(0, remark)
    .map(([kind, text], index) => [kind, index === remark - 1 ? `${text.trimEnd()} ` : text]);
  return html(
    "div",
    { class: "line packed" },
    coloured(words),
    html("span", { class: "remark" }, coloured(tokens.slice(remark))),
  );
}

/** Dispatches `point`, with a `Lines` as its detail, when a line is clicked or lights up. */
export class Listing extends EventTarget {
  /** @param {HTMLTextAreaElement | null} input Laid over the first file, to edit it. */
  constructor(input = null) {
    super();
    this.isEditable = input !== null;
    this.own = html("div", { class: "code", "aria-hidden": input && "true" });
    this.parents = html("div");
    /** @type {HTMLElement[]} */
    this.files = [this.own];
    /** @type {Map<string, Tokens>} The colours of each line as it was last compiled. */
    this.known = new Map();
    const sheet = html("div", { class: "sheet" }, this.own, input);
    this.element = html(
      "div",
      { class: "listing", role: "region", "aria-label": "Ruleset", tabindex: input ? null : 0 },
      sheet,
      this.parents,
    );
    this.element.addEventListener("click", ({ target }) => {
      const clicked = target instanceof Element ? target.closest(".line") : null;
      const file = this.files.findIndex((lines) => lines === clicked?.parentElement);
      const first = clicked ? [...this.files[file].children].indexOf(clicked) + 1 : 0;
      if (first) this.point({ file, first, last: first });
    });
  }

  /** @param {Lines} lines */
  point(lines) {
    this.dispatchEvent(new CustomEvent("point", { detail: lines }));
  }

  /** @param {Inspection} inspection */
  show({ files: [own, ...parents], diagnostics }) {
    this.known = new Map(own.lines.map((tokens) => [textOf(tokens), tokens]));
    fill(this.own, own.lines.map(this.isEditable ? line : packedLine));
    this.files = [this.own, ...parents.map(({ lines }) => html("div", { class: "code" }, lines.map(packedLine)))];
    fill(
      this.parents,
      parents.flatMap(({ name }, index) => [html("h3", {}, name), this.files[index + 1]]),
    );
    for (const { file, line, severity, message } of diagnostics) {
      this.mark(
        [own, ...parents].findIndex(({ name }) => name === file),
        line,
        severity,
        message,
      );
    }
  }

  /**
   * @param {number} file 0 is the first.
   * @param {number} line
   * @param {string} severity
   * @param {string} message
   */
  mark(file, line, severity, message) {
    const element = this.files[file]?.children[line - 1];
    element?.classList.add(`has-${severity}`);
    element?.setAttribute("title", message);
  }

  /**
   * Follows typing at once. A changed line stays plain until it has been compiled.
   * @param {string} text
   */
  echo(text) {
    const lines = text.split("\n");
    const old = [...this.own.children];
    let [same, tail] = [0, 0];
    const most = Math.min(lines.length, old.length);
    while (same < most && old[same].textContent === lines[same]) same += 1;
    while (tail < most - same && old.at(-1 - tail)?.textContent === lines.at(-1 - tail)) tail += 1;
    for (const stale of old.slice(same, old.length - tail)) stale.remove();
    for (const text of lines.slice(same, lines.length - tail)) {
      this.own.insertBefore(line(this.known.get(text) ?? [["", text]]), old[old.length - tail] ?? null);
    }
  }

  /**
   * A statement's lines, to the end of any block that it opens.
   * @param {Lines} lines
   */
  elements({ file, first, last }) {
    const found = [];
    let depth = 0;
    for (const element of [...(this.files[file]?.children ?? [])].slice(first - 1)) {
      if (first + found.length > last && depth <= 0) break;
      found.push(element);
      // Braces in quotations and comments lie inside coloured spans, and so are not counted.
      const plain = [...element.childNodes].map((node) => node.nodeValue ?? "").join("");
      depth += plain.split("{").length - plain.split("}").length;
    }
    return found;
  }

  /**
   * @param {Lines | null} now The statement that is acting.
   * @param {Lines[]} earlier Those that the latest move used.
   */
  light(now, earlier) {
    for (const element of this.element.querySelectorAll(".lit, .used")) element.classList.remove("lit", "used");
    for (const lines of new Map(earlier.map((lines) => [JSON.stringify(lines), lines])).values()) {
      for (const element of this.elements(lines)) element.classList.add("used");
    }
    for (const element of now ? this.elements(now) : []) element.classList.add("lit");
    // Text must not slide from under someone who is typing in it.
    if (!now || document.activeElement instanceof HTMLTextAreaElement) return;
    this.reveal(now);
    this.point(now);
  }

  /**
   * Scrolls the listing, and never the page.
   * @param {Lines} lines
   * @param {number} most How many lines of a block must be in sight.
   */
  reveal(lines, most = Infinity) {
    const elements = this.elements(lines).slice(0, most);
    if (!elements.length) return;
    const [frame, first] = [this.element.getBoundingClientRect(), elements[0].getBoundingClientRect()];
    if (first.top < frame.top || elements[elements.length - 1].getBoundingClientRect().bottom > frame.bottom) {
      this.element.scrollTo({ top: this.element.scrollTop + first.top - frame.top - frame.height / 4 });
    }
  }
}
