// The files of recorded games that a ruleset is held against. They are kept in the browser, for each ruleset.

import { button, fill, html, messageOf, worded } from "../dom.js";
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
  /** @param {import("./workspace.js").Workspace} workspace */
  static async of(workspace) {
    const key = [greeting.key, workspace.named.game];
    return new Evidence(workspace, key, (await kept(key)) ?? []);
  }

  /**
   * @param {import("./workspace.js").Workspace} workspace
   * @param {string[]} key
   * @param {TextFile[]} files
   */
  constructor(workspace, key, files) {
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
      html("p", { class: "lede" }, "Each game in the files that you add is tried under every reading."),
      this.list,
      this.trouble,
      html("div", { class: "row" }, picker),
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

  /** @param {File[]} picked */
  async add(picked) {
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
        troubles.push(html("p", { class: "notice error" }, worded(messageOf(error))));
      }
    }
    fill(this.trouble, troubles);
    if (files !== before) await this.set(files);
  }
}
