// A draft's text to type in, with its mistakes and whatever must be said about saving it.

import { announce, button, counted, dialog, download, fill, html, messageOf, sentence, worded } from "../dom.js";
import { address, go, lineParts } from "../route.js";
import { Listing } from "../table/listing.js";
import { removeFile } from "../transport/browser.js";
import { call, greeting } from "../transport/transport.js";
import { Completer } from "./completer.js";
import { saveAs } from "./files.js";
import { gloss } from "./gloss.js";
import { indent, retype, undoAmendment } from "./typing.js";

/** @import { Child } from "../dom.js" */
/** @import { TextEdit, TriedExamples } from "../types.js" */

/** The longest fix that its button spells out. */
const LONGEST_LABEL = 60;

export class Editor {
  /** @param {import("./workspace.js").Workspace} workspace */
  constructor(workspace) {
    const { draft, signal } = workspace;
    this.workspace = workspace;
    this.draft = draft;
    const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off" };
    this.input = html("textarea", { ...plain, "aria-label": "Ruleset text", "aria-describedby": "diagnostics" });
    this.listing = new Listing(this.input);
    this.completer = new Completer(workspace, this.input, this.listing);
    this.state = html("span", { class: "state" });
    this.warnings = html("div", { role: "alert" });
    this.diagnostics = html("ul", { id: "diagnostics", class: "diagnostics", "aria-live": "polite" });
    /** Gives up trying the examples of a text that has since changed. */
    this.trial = new AbortController();
    this.discard = button("Discard", () => draft.isEdited && this.confirmDiscard());
    this.remover = button("Delete", () => this.confirmDelete());
    this.otherName = button("Save as", () => saveAs(workspace));
    this.saver = button("Save", () => this.save(), { class: "primary" });
    const downloader = button("Download", () => download(`${workspace.stem}.sow`, "text/plain", draft.text));
    const buttons = html("div", { class: "row" }, this.discard, this.remover, downloader, this.otherName, this.saver);
    const bar = html(
      "div",
      { class: "pane-bar" },
      html("h2", {}, workspace.inspection.files[0].name),
      this.state,
      buttons,
    );
    this.element = html(
      "section",
      { class: "pane" },
      bar,
      this.warnings,
      this.listing.element,
      this.completer.element,
      gloss(workspace, this.listing),
      this.diagnostics,
    );
    this.input.addEventListener("input", () => {
      this.listing.echo(this.input.value);
      // The text is as large as its box, so any scrolling of its own would only part it from its colours.
      this.input.scrollTo(0, 0);
      draft.write(this.input.value);
    });
    this.input.addEventListener("keydown", (event) => this.press(event));
    for (const name of ["click", "keyup", "focus"]) this.input.addEventListener(name, () => this.pointAtCursor());
    const shortcut = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      if (!document.querySelector("dialog")) this.save();
    };
    addEventListener("keydown", shortcut, { signal });
    workspace.onInspected(() => this.show());
    workspace.onDraft(() => this.showDraft());
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.isComposing) return;
    if (this.completer.press(event)) return event.preventDefault();
    indent(this.input, event);
    undoAmendment(this.draft, event);
  }

  /** The list of mistakes takes its room from the text, and must not push out the line that is being typed. */
  keepCursorInSight() {
    if (document.activeElement === this.input) this.listing.reveal(this.cursorLine, 1);
  }

  get cursorLine() {
    const line = this.input.value.slice(0, this.input.selectionEnd).split("\n").length;
    return { file: 0, first: line, last: line };
  }

  /** Has the source's words shown for the cursor's line. */
  pointAtCursor() {
    if (document.activeElement === this.input) this.listing.point(this.cursorLine);
  }

  /**
   * Adds lines at the end, as if they had been typed.
   * @param {string} lines
   */
  append(lines) {
    const { value } = this.input;
    const before = value.trimEnd();
    retype(this.input, { start: before.length, end: value.length, text: `\n\n${lines}\n` });
    this.goTo(before.split("\n").length + 2, 1);
  }

  /**
   * A button that mends a mistake. Its places are those of the text that was compiled.
   * @param {TextEdit} fix
   */
  fixer(fix) {
    const { text } = this.workspace;
    const label = fix.text.includes("\n") || fix.text.length > LONGEST_LABEL ? "Mend it" : `Change to ${fix.text}`;
    return button(label, () => this.input.value === text && retype(this.input, fix), { class: "small fix" });
  }

  /** Shows what the compiler makes of the text. */
  show() {
    const { inspection } = this.workspace;
    this.listing.show(inspection);
    this.showDraft();
    this.listing.echo(this.input.value);
    const items = inspection.diagnostics.map(({ severity, file, line, column, message, help, fixes }) => {
      const place = file === inspection.files[0].name ? this.lineLink(line, column) : `${file}, line ${line}`;
      return this.item(
        severity,
        place,
        message,
        help,
        fixes.map((fix) => this.fixer(fix)),
      );
    });
    fill(this.diagnostics, items);
    this.keepCursorInSight();
    this.trial.abort();
    this.trial = new AbortController();
    const hasErrors = inspection.diagnostics.some(({ severity }) => severity === "error");
    if (!hasErrors) this.tryExamples(AbortSignal.any([this.trial.signal, this.workspace.signal]));
  }

  /**
   * @param {string} severity
   * @param {Child} place
   * @param {string} message
   * @param {string | null} help
   * @param {HTMLElement[]} actions
   */
  item(severity, place, message, help, actions = []) {
    const advice = help && html("small", {}, worded(sentence(help)));
    return html(
      "li",
      { class: severity },
      html("span", { class: "unseen" }, severity),
      place,
      " ",
      worded(sentence(message)),
      advice,
      actions.length > 0 && html("div", { class: "row" }, actions),
    );
  }

  /**
   * A text that compiles is called free of mistakes only once its examples have been played.
   * @param {AbortSignal} signal
   */
  async tryExamples(signal) {
    const hasWarnings = this.diagnostics.childElementCount > 0;
    // Until then the line is only a placeholder, which a screen reader need not hear after every pause in typing.
    const waiting = html("li", { class: "waiting", "aria-hidden": "true" }, "Playing the examples…");
    this.diagnostics.append(waiting);
    try {
      /** @type {TriedExamples} */
      const { passed, failures, untried } = await call("try-examples", this.workspace.subject(), signal);
      if (signal.aborted) return;
      const items = failures.map(({ title, line, why, game }) => {
        this.listing.mark(0, line, "error", why);
        const route = game && {
          view: "edit",
          game: this.draft.game,
          choices: game.choices,
          ...lineParts(game),
          watch: "yes",
          line: String(line),
        };
        const shows = route ? [html("a", { href: address(route) }, "Put it on the board")] : [];
        return this.item("error", this.lineLink(line, 1), `the example "${title}" fails`, why, shows);
      });
      if (untried)
        items.push(this.item("warning", null, `there was no time to play ${counted(untried, "example")}`, null));
      const holding = passed ? ` ${counted(passed, "example")} ${passed === 1 ? "holds" : "hold"}.` : "";
      if (!items.length && !hasWarnings) items.push(html("li", { class: "fine" }, `No mistakes.${holding}`));
      waiting.replaceWith(...items);
      this.keepCursorInSight();
    } catch (error) {
      waiting.replaceWith(this.item("warning", null, "the examples could not be played", messageOf(error)));
    }
  }

  /** Shows the draft's text, which another tab or another editor may have changed, and its standing. */
  showDraft() {
    const { draft, input } = this;
    if (input.value !== draft.text) {
      const [start, end] = [input.selectionStart, input.selectionEnd];
      input.value = draft.text;
      input.setSelectionRange(start, end);
      this.listing.echo(input.value);
    }
    const isOfCatalogue = draft.stored?.version === null;
    const isSaved = !draft.isEdited && draft.stored;
    this.state.textContent = !isSaved ? "Not saved" : isOfCatalogue ? "From the catalogue" : "Saved";
    this.saver.textContent = isOfCatalogue ? "Save a copy" : "Save";
    // It keeps its room, or the first keystroke could wrap the bar and move the text.
    this.discard.setAttribute("aria-disabled", String(!draft.isEdited));
    this.otherName.hidden = !draft.isFile;
    this.remover.hidden = !draft.isFile || greeting.folder !== null;
    const warnings = this.draftWarnings();
    // An alert is read out whenever it is replaced.
    if (warnings.map((it) => it.textContent).join("") !== this.warnings.textContent) fill(this.warnings, warnings);
  }

  draftWarnings() {
    const { draft } = this;
    const warning = (/** @type {(Child | Child[])[]} */ ...words) => html("p", { class: "notice warm" }, ...words);
    const aside = html("a", { href: address({ view: "edit", game: draft.aside }) }, draft.aside);
    return [
      draft.failure && html("p", { class: "notice error" }, "Not saved. ", worded(sentence(draft.failure))),
      draft.isOvertaken &&
        warning(
          "The file has been changed elsewhere since you began these changes. ",
          button("Take the file", () => this.confirmDiscard()),
          " ",
          button("Replace it with my text", () => this.save(draft.stored?.version)),
        ),
      !draft.stored && warning("There is no file of this name. Save the text to make one."),
      draft.aside && warning("Other unsaved text had this name. It is kept as ", aside, "."),
      draft.isEdited && !draft.isKept && warning("This browser cannot keep unsaved text, so save before you leave."),
    ].flatMap((it) => it || []);
  }

  /**
   * @param {number} line
   * @param {number} column
   */
  lineLink(line, column) {
    return button(`Line ${line}`, () => this.goTo(line, column), { class: "link" });
  }

  /**
   * @param {number} line
   * @param {number} column
   */
  goTo(line, column) {
    const lines = this.input.value.split("\n");
    const before = [...lines.slice(0, line - 1), [...(lines[line - 1] ?? "")].slice(0, column - 1).join("")];
    const offset = before.join("\n").length;
    this.input.setSelectionRange(offset, offset);
    this.input.focus({ preventScroll: true });
    this.listing.reveal({ file: 0, first: line, last: line });
  }

  /** @param {string | null} [version] */
  async save(version) {
    if (!this.draft.isFile) saveAs(this.workspace);
    else if (await this.draft.save(version)) announce("Saved.");
  }

  confirmDiscard() {
    const { draft } = this;
    const outcome = draft.stored
      ? "The text goes back to what is saved."
      : "This text has no file, so it will be gone.";
    dialog("Discard your changes?", [html("p", {}, outcome)], "Discard", () => {
      draft.discard();
      if (!draft.stored) go({});
    });
  }

  confirmDelete() {
    const { draft } = this;
    const outcome =
      "It is removed from this browser, with its snapshot and any unsaved changes. Download it first if you want a copy.";
    dialog(`Delete ${draft.game}?`, [html("p", {}, outcome)], "Delete", () => {
      removeFile(draft.game);
      draft.discard();
      go({});
    });
  }
}
