// The files of recorded games that a ruleset is held against. They are kept in the browser, for each ruleset.

import { button, dialog, field, fill, html, messageOf, worded } from "../dom.js";
import { onShelf } from "../owners/database.js";
import { Refusal, call, greeting } from "../transport/transport.js";
import { filePicker, upload } from "./uploads.js";

/** @import { TextFile } from "../types.js" */

/** Characters in all of one ruleset's files. */
const LARGEST_EVIDENCE = 1 << 19;

/**
 * @param {string[]} key
 * @returns {Promise<TextFile[] | undefined>}
 */
const kept = (key) => onShelf("evidence", "readonly", (store) => store.get(key));

/** Dispatches `change` when a file is added or removed. */
export class Evidence extends EventTarget {
  /**
   * @param {import("./workspace.js").Workspace} workspace
   * @param {string} purpose What is done with the records.
   */
  static async of(workspace, purpose) {
    const key = [greeting.key, workspace.named.game];
    return new Evidence(workspace, key, (await kept(key)) ?? [], purpose);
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
    const remove = (/** @type {TextFile} */ file) => this.set(this.files.filter((other) => other !== file));
    const item = (/** @type {TextFile} */ file) =>
      html(
        "li",
        {},
        file.name,
        " ",
        button("Edit", () => this.type(file), { class: "link" }),
        " ",
        button("Remove", () => remove(file), { class: "link" }),
      );
    fill(this.list, this.files.map(item));
  }

  /** @param {TextFile[]} files */
  async set(files) {
    this.files = files;
    this.draw();
    await onShelf("evidence", "readwrite", (store) => store.put(files, this.key));
    this.dispatchEvent(new Event("change"));
  }

  /**
   * Opens a record to type in: a new one, or one that has been added.
   * @param {TextFile} [file]
   */
  type(file) {
    const names = Array.from({ length: this.files.length + 1 }, (_, index) => `typed-${index + 1}.txt`);
    const name = file?.name ?? names.find((name) => this.files.every((other) => other.name !== name)) ?? "";
    const box = html("textarea", { class: "link-text", rows: 10, required: true, spellcheck: "false" }, file?.text);
    const advice = worded(
      "Write the moves in order, as in `A3 B2 A5`, or paste a record in any notation that Sower reads.",
    );
    dialog(name, [html("p", {}, advice), field("Moves", box)], "Keep", async () => {
      const [trouble] = await this.take([new File([box.value], name)]);
      if (trouble) throw trouble;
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
    // Another tab may have added some.
    const before = (await kept(this.key)) ?? this.files;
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
