// The files of recorded games that a ruleset is held against. They are kept in the browser, for each ruleset.

import { button, dialog, field, fill, html, messageOf, worded } from "../dom.js";
import { onShelf } from "../owners/database.js";
import { keep, recall } from "../owners/storage.js";
import { Refusal, call, greeting } from "../transport/transport.js";
import { filePicker, upload } from "./uploads.js";

/** @import { TextFile } from "../types.js" */

/** Characters in all of one ruleset's files. */
const LARGEST_EVIDENCE = 1 << 19;

/** @type {Map<string, TextFile[]>} The lists that the browser has refused to keep. They last as long as the page. */
const unkept = new Map();

/**
 * A ruleset's files as they are now. Another tab may have changed them, so each change begins by asking for them.
 * @param {string[]} key
 * @returns {Promise<TextFile[]>}
 */
async function kept(key) {
  return unkept.get(String(key)) ?? (await onShelf("evidence", "readonly", (store) => store.get(key))) ?? [];
}

/** @param {TextFile[]} files */
function unusedName(files) {
  for (let number = 1; ; number += 1) {
    const name = `typed-${number}.txt`;
    if (files.every((file) => file.name !== name)) return name;
  }
}

/** Dispatches `change` when a file is added or removed. */
export class Evidence extends EventTarget {
  /**
   * @param {import("./workspace.js").Workspace} workspace
   * @param {string} purpose What is done with the records.
   */
  static async of(workspace, purpose) {
    const key = [greeting.key, workspace.named.game];
    return new Evidence(workspace, key, await kept(key), purpose);
  }

  /**
   * @param {import("./workspace.js").Workspace} workspace
   * @param {string[]} key
   * @param {TextFile[]} files
   * @param {string} purpose
   */
  constructor(workspace, key, files, purpose) {
    super();
    this.workspace = workspace;
    this.key = key;
    this.files = files;
    this.list = html("ul", { class: "games" });
    this.trouble = html("div", { role: "alert" });
    const picker = filePicker("Add records", { multiple: true, "aria-label": "Records to add" }, (it) => this.add(it));
    this.element = html(
      "section",
      { class: "evidence" },
      html("h2", {}, "Recorded games"),
      html("p", { class: "lede" }, purpose),
      this.list,
      this.trouble,
      html(
        "div",
        { class: "row" },
        picker,
        button("Type a game", () => this.type()),
      ),
    );
    this.draw();
  }

  draw() {
    const item = (/** @type {TextFile} */ file) =>
      html(
        "li",
        {},
        file.name,
        " ",
        button("Edit", () => this.type(file), { class: "link" }),
        " ",
        button("Remove", () => this.remove(file), { class: "link" }),
      );
    fill(this.list, this.files.map(item));
  }

  /** @param {TextFile[]} files */
  async set(files) {
    this.files = files;
    this.draw();
    fill(this.trouble, []);
    if (await onShelf("evidence", "readwrite", (store) => store.put(files, this.key))) unkept.delete(String(this.key));
    else unkept.set(String(this.key), files);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * A game that was typed has no other copy, so its removal can be undone.
   * @param {TextFile} shown
   */
  async remove(shown) {
    const files = await kept(this.key);
    const { name, text } = files.find(({ name }) => name === shown.name) ?? shown;
    await this.set(files.filter((file) => file.name !== name));
    const undo = button("Put it back", () => this.add([new File([text], name)]));
    fill(this.trouble, [html("p", { class: "notice" }, `${name} has been removed. `, undo)]);
  }

  /**
   * Opens a record to type in: a new one, or one that has been added.
   * The tab keeps a new one as it is typed, so that it is still there if the dialog is closed by mistake.
   * @param {TextFile} [file]
   */
  type(file) {
    const typing = `typing:${this.key}`;
    const text = file?.text ?? recall(typing, "sessionStorage");
    const box = html("textarea", { class: "link-text", rows: 10, required: true, spellcheck: "false" }, text);
    if (!file) box.addEventListener("input", () => keep(typing, box.value, "sessionStorage"));
    const advice = worded(
      "Write the moves in order, as in `A3 B2 A5`, or paste a record in any notation that Sower reads.",
    );
    dialog(file?.name ?? "Type a game", [html("p", {}, advice), field("Moves", box)], "Keep", async () => {
      const name = file?.name ?? unusedName(await kept(this.key));
      const [trouble] = await this.take([new File([box.value], name)]);
      if (trouble) throw trouble;
      if (!file) keep(typing, null, "sessionStorage");
    });
  }

  /** @param {File[]} picked */
  async add(picked) {
    const troubles = await this.take(picked);
    fill(
      this.trouble,
      troubles.map((error) => html("p", { class: "notice error" }, worded(messageOf(error)))),
    );
  }

  /**
   * Keeps each file in place of any of its name, and gives the reasons why some cannot be kept.
   * @param {File[]} picked
   */
  async take(picked) {
    const troubles = [];
    const before = await kept(this.key);
    let files = before;
    for (const each of picked) {
      try {
        /** @type {TextFile} */
        const file = await call("read-evidence", { subject: this.workspace.subject(), file: await upload(each) });
        const all = [...files.filter(({ name }) => name !== file.name), file];
        if (all.reduce((size, { text }) => size + text.length, 0) > LARGEST_EVIDENCE) {
          throw new Refusal(`with \`${file.name}\` the records are over 512 KiB; \`sower audit --records\` takes more`);
        }
        files = all;
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        troubles.push(error);
      }
    }
    if (files !== before) await this.set(files);
    return troubles;
  }
}
