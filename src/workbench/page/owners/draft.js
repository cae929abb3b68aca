// The owner of a ruleset's text: its file, and any unsaved changes to it.
//
// All tabs share one unsaved text for each ruleset, and only an act of the user's changes or removes it. When two
// texts would need the same name, one is set aside under another, so that neither is lost.

import { Refusal, call, greeting } from "../transport/transport.js";
import { keep, keysUnder, newId, onStored, recall } from "./storage.js";

/** @import { Stored } from "../types.js" */

/**
 * @typedef {object} Unsaved The first release stored only `text` and `base`.
 * @property {string} text
 * @property {string | null} base The version of the file that the text was made from.
 * @property {boolean} [isLoose] Its file has been found missing, or there never was one.
 * @property {Record<string, number>} [writes] How many of each tab's changes it takes in.
 *
 * @typedef {{before: string, after: string, summary: string, line: number}} Amendment A change made outside the editor.
 */

const THIS_TAB = newId();
/** @type {Map<string, Draft>} */
const drafts = new Map();
const prefix = () => `draft:${greeting.key}:`;

/**
 * A file's name without its folder or ending.
 * @param {string} game
 */
export function stemOf(game) {
  return game.replace(/^.*\//, "").replace(/\.sow$/i, "");
}

/**
 * A file's folder with its final slash, or nothing.
 * @param {string} game
 */
export function folderOf(game) {
  return game.replace(/[^/]*$/, "");
}

/** Dispatches `change` when the text, the file or anything to be said of them has changed. */
export class Draft extends EventTarget {
  /** @param {string} game A catalogue name, or a path. */
  static of(game) {
    const draft = drafts.get(game) ?? new Draft(game);
    drafts.set(game, draft);
    return draft;
  }

  /** The rulesets that have unsaved text. */
  static unsavedGames() {
    const unkept = [...drafts.values()].filter((draft) => draft.isEdited && !draft.isKept).map(({ game }) => game);
    return [...new Set([...keysUnder(prefix()), ...unkept])];
  }

  /**
   * Keeps a text that has no file, under the first name that holds no other text, and gives that name.
   * @param {string} text
   * @param {(suffix: string) => string} named Makes a path with nothing in it, then with " 2", and so on.
   */
  static keepLoose(text, named) {
    for (let number = 1; ; number += 1) {
      const draft = Draft.of(named(number > 1 ? ` ${number}` : ""));
      if (draft.unsaved && draft.unsaved.text !== text) continue;
      draft.store({ text, base: null, isLoose: true });
      return draft.game;
    }
  }

  /**
   * As `keepLoose`, under a name that no file has either.
   * @param {string} text
   * @param {string} stem A path without its ending.
   */
  static async keepApart(text, stem) {
    for (let number = 1; ; number += 1) {
      const draft = Draft.of(`${stem}${number > 1 ? `-${number}` : ""}.sow`);
      draft.wasMissing = true;
      await draft.look();
      if (!draft.stored && !draft.unsaved) draft.store({ text, base: null, isLoose: true });
      if (draft.text === text) return draft.game;
    }
  }

  /**
   * Asks for a new file. Unsaved text that an earlier file of that name left is set aside.
   * @param {"begin" | "save-as" | "save"} name
   * @param {{game: string} & Record<string, unknown>} request
   */
  static async createFile(name, request) {
    /** @type {Stored} */
    const stored = await call(name, request);
    const draft = Draft.of(request.game);
    draft.saves += 1;
    draft.stored = stored;
    if (draft.unsaved && draft.unsaved.text !== stored.text) draft.setAside(draft.unsaved.text);
    draft.store(null);
  }

  /** @param {string} game */
  constructor(game) {
    super();
    this.game = game;
    this.key = prefix() + game;
    /** @type {Stored | null} The file as it was last read, or `null` if there is none. */
    this.stored = null;
    /** The file's text before it went missing. */
    this.lastText = "";
    this.unsaved = this.recall();
    /** The unsaved text as it was last seen in storage. */
    this.keptText = this.unsaved?.text;
    this.writes = { ...this.unsaved?.writes };
    /** The unsaved text was last changed in this tab. */
    this.isAuthor = false;
    this.isKept = true;
    /** Why the latest save failed. */
    this.failure = "";
    /** The name under which a text has been set aside. */
    this.aside = "";
    /** Counts saves, so that a read which began before one is ignored. */
    this.saves = 0;
    this.wasMissing = false;
    /** @type {Amendment[]} */
    this.amendments = [];
    /** @type {Amendment[]} */
    this.undone = [];
    onStored(this.key, () => this.follow());
    addEventListener("beforeunload", (event) => this.isEdited && !this.isKept && event.preventDefault());
  }

  get text() {
    return this.unsaved?.text ?? this.stored?.text ?? this.lastText;
  }

  get isEdited() {
    return this.unsaved !== null;
  }

  /** It is saved as one of the user's files. Otherwise it is of the catalogue, or has no file. */
  get isFile() {
    return Boolean(this.stored?.version);
  }

  /** Whether the file has changed under the unsaved text. */
  get isOvertaken() {
    return this.isFile && this.unsaved !== null && this.unsaved.base !== this.stored?.version;
  }

  /** @returns {Unsaved | null} */
  recall() {
    const unsaved = recall(this.key);
    return typeof unsaved?.text === "string" ? unsaved : null;
  }

  /** @param {Unsaved | null} unsaved */
  store(unsaved) {
    const inStorage = this.recall();
    // Another tab has written text that this one has not yet shown.
    if (inStorage && ![this.keptText, unsaved?.text].includes(inStorage.text)) this.setAside(inStorage.text);
    this.writes = { ...this.writes, ...inStorage?.writes, [THIS_TAB]: (this.writes[THIS_TAB] ?? 0) + 1 };
    this.unsaved = unsaved && { ...unsaved, writes: this.writes };
    this.isAuthor = true;
    this.isKept = keep(this.key, this.unsaved);
    this.keptText = (this.isKept ? unsaved : inStorage)?.text;
    this.dispatchEvent(new Event("change"));
  }

  /** Takes up what another tab has stored. */
  async follow() {
    // If the text has gone, it may be because it was saved.
    if (!this.recall()) await this.look().catch(() => {});
    else this.takeFromStorage();
  }

  takeFromStorage() {
    const incoming = this.recall();
    if (incoming?.text === this.keptText) {
      if (incoming && this.isKept) this.unsaved = incoming;
      return;
    }
    const hasOwnChanges = this.isKept && (!incoming || incoming.writes?.[THIS_TAB] === this.writes[THIS_TAB]);
    if (this.unsaved && this.isAuthor && !hasOwnChanges) this.setAside(this.unsaved.text);
    this.writes = { ...incoming?.writes, [THIS_TAB]: this.writes[THIS_TAB] ?? 0 };
    [this.unsaved, this.keptText, this.isAuthor, this.isKept] = [incoming, incoming?.text, false, true];
    this.dispatchEvent(new Event("change"));
  }

  /** @param {string} text */
  setAside(text) {
    this.aside = Draft.keepLoose(
      text,
      (suffix) => `${folderOf(this.game)}${stemOf(this.game)} (set aside${suffix}).sow`,
    );
  }

  /** @param {string} text */
  write(text) {
    const begun = this.unsaved ?? { base: this.stored?.version ?? null, isLoose: !this.stored };
    this.store(text === this.stored?.text ? null : { ...begun, text });
  }

  /**
   * Changes the text at the press of a button, in a way that can be undone.
   * @param {string} after
   * @param {string} summary
   * @param {number} line Where the change begins.
   */
  amend(after, summary, line) {
    this.amendments.push({ before: this.text, after, summary, line });
    this.undone = [];
    this.write(after);
  }

  /** The latest amendment, unless the text has changed since. */
  get amendment() {
    const latest = this.amendments.at(-1);
    return latest?.after === this.text ? latest : null;
  }

  /** Says whether there was an amendment to undo. */
  undoAmendment() {
    const { amendment } = this;
    if (!amendment) return false;
    this.undone.push(...this.amendments.splice(-1));
    this.write(amendment.before);
    return true;
  }

  /** Says whether there was one to make again. */
  redoAmendment() {
    const latest = this.undone.at(-1);
    if (latest?.before !== this.text) return false;
    this.amendments.push(...this.undone.splice(-1));
    this.write(latest.after);
    return true;
  }

  discard() {
    this.failure = "";
    this.store(null);
  }

  /** Reads the file, and refuses if there is neither a file nor unsaved text. */
  async open() {
    this.wasMissing = true;
    await this.look();
    if (!this.stored && !this.unsaved) throw new Refusal(`there is no ruleset \`${this.game}\``);
    return this;
  }

  /** Picks up what has been done to the file, or to those that it extends, since it was last read. */
  async look() {
    const saves = this.saves;
    const stored = /** @type {Stored | null} */ (
      await call("read", { game: this.game }).catch((refusal) => {
        // Unsaved text must stay within reach even if its file can no longer be read.
        if (!this.recall()) throw refusal;
        return null;
      })
    );
    // An editor may remove a file for a moment while it saves, so one miss is not enough.
    const isInDoubt = !stored && !this.wasMissing;
    this.wasMissing = !stored;
    const isChanged = saves === this.saves && !isInDoubt && JSON.stringify(stored) !== JSON.stringify(this.stored);
    if (isChanged) [this.lastText, this.stored] = [this.stored?.text ?? "", stored];
    this.takeFromStorage();
    if (saves === this.saves && !isInDoubt) this.reconcile();
    if (isChanged) this.dispatchEvent(new Event("change"));
  }

  /** Notes whether the unsaved text still belongs to the file. */
  reconcile() {
    const { unsaved, stored } = this;
    if (!unsaved) return;
    if (unsaved.text === stored?.text) {
      this.store(null);
    } else if (unsaved.isLoose && stored?.version && stored.version !== unsaved.base) {
      // Another file has taken the name.
      this.setAside(unsaved.text);
      this.store(null);
    } else if (Boolean(unsaved.isLoose) !== !stored) {
      this.store({ ...unsaved, isLoose: !stored });
    }
  }

  /**
   * Saves over the version that the text was made from, or over the one that the user has been warned of.
   * With no version it creates the file. Says whether it could.
   * @param {string | null} version
   */
  async save(version = this.unsaved?.base ?? this.stored?.version ?? null) {
    const text = this.text;
    this.saves += 1;
    try {
      /** @type {Stored} */
      const stored = await call("save", { game: this.game, text, version });
      const latest = this.text;
      [this.stored, this.failure] = [stored, ""];
      this.store(latest === text ? null : { text: latest, base: stored.version });
    } catch (refusal) {
      if (!(refusal instanceof Refusal)) throw refusal;
      this.failure = refusal.message;
      this.dispatchEvent(new Event("change"));
    }
    this.saves += 1;
    return !this.failure;
  }
}
