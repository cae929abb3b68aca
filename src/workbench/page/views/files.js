// The ways to make a file of one's own: anew, from another game, under another name, or from one on the computer.

import { dialog, field, html, messageOf, select } from "../dom.js";
import { Draft, folderOf, stemOf } from "../owners/draft.js";
import { current, go, refresh } from "../route.js";
import { complain } from "../shell.js";
import { Refusal, call, greeting } from "../transport/transport.js";
import { LINK_FOLDER } from "./sharing.js";
import { upload } from "./uploads.js";

/** @import { Stored } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

const LARGEST_RULESET = 1 << 20;

/**
 * The path that the user has typed, spelt as the catalogue lists it, so that one file has one draft.
 * @param {string} typed
 */
function fileName(typed) {
  const parts = typed
    .trim()
    .split(/[/\\]/)
    .filter((part, index) => part !== "." && (part || index === 0));
  const path = parts.join("/").replace(/\.sow$/i, "");
  return `${path}.sow`;
}

function whereFilesGo() {
  const inBrowser = "The file is kept in this browser. Download it to have it on your computer.";
  return html("p", {}, greeting.folder === null ? inBrowser : `The file is made in the folder ${greeting.folder}.`);
}

/**
 * A name for a file that is made from this one.
 * @param {Draft} draft
 */
function suggestedName({ game, stored }) {
  if (game.startsWith(LINK_FOLDER) && !stored) return `${stemOf(game)}.sow`;
  return stored ? `${folderOf(game)}my-${stemOf(game)}.sow` : game;
}

/**
 * Asks for a title, and makes a file: a patch on the game that is shown, a copy of it, or a new one.
 * @param {Workspace | null} from
 */
export function startOwn(from) {
  const box = (/** @type {string} */ value) => html("input", { class: "wide", value, required: true });
  const title = box(from ? `My ${from.inspection.title}` : "My game");
  const name = box(from ? suggestedName(from.draft) : "my-game.sow");
  const isSaved = from?.text === from?.draft.stored?.text;
  const kinds = [...(isSaved ? [["patch", "only my changes to it"]] : []), ["copy", "a copy of the whole ruleset"]];
  const kind = select(kinds, kinds[0][0]);
  const unsaved = !isSaved && html("p", {}, "It can only be a copy, since the text that is shown has not been saved.");
  const body = [
    whereFilesGo(),
    field("Title", title),
    field("File name", name),
    from && field("It holds", kind),
    unsaved,
  ];
  dialog(from ? `Start from ${from.inspection.title}` : "Write a new game", body, "Create", async () => {
    const game = fileName(name.value);
    await Draft.createFile("begin", {
      game,
      title: title.value,
      from: from?.subject(),
      is_copy: kind.value === "copy",
    });
    go({ view: "edit", game });
  });
}

/** @param {Workspace} workspace */
export function saveAs(workspace) {
  const { draft } = workspace;
  const name = html("input", { class: "wide", value: suggestedName(draft), required: true });
  dialog("Save as a new file", [whereFilesGo(), field("File name", name)], "Save", async () => {
    const [game, { text }] = [fileName(name.value), draft];
    await Draft.createFile("save-as", { game, subject: workspace.subject(text) });
    if (game === draft.game) return refresh();
    if (draft.text === text) draft.discard();
    go({ ...current(), game });
  });
}

/**
 * Keeps rulesets from the user's computer in the browser, and opens the editor if there is only one.
 * @param {File[]} picked
 */
export async function openFiles(picked) {
  const [games, troubles] = [/** @type {string[]} */ ([]), /** @type {string[]} */ ([])];
  for (const file of picked) {
    try {
      if (/\.snap$/i.test(file.name))
        throw new Refusal(`\`${file.name}\` is a snapshot; open it from its ruleset's Test view`);
      /** @type {string} */
      const text = await call("read-ruleset", await upload(file, LARGEST_RULESET));
      const stem = file.name.replace(/(\.sow)?(\.txt)?$/i, "");
      const game = await keepFile(stem, text);
      games.push(game);
      if (picked.length > 1 && game !== `${stem}.sow`)
        troubles.push(
          `\`${file.name}\` is kept as \`${game}\`, because another text has its name. A file that extends \`${stem}\` still gets that other text`,
        );
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      troubles.push(messageOf(error));
    }
  }
  if (games.length === 1 && !troubles.length) return go({ view: "edit", game: games[0] });
  if (games.length) refresh();
  if (troubles.length) complain(troubles.join("\n"));
}

/**
 * Gives the file's path, which is numbered if the name belongs to another text.
 * @param {string} stem
 * @param {string} text
 */
async function keepFile(stem, text) {
  for (let number = 1; ; number += 1) {
    const game = `${stem}${number > 1 ? `-${number}` : ""}.sow`;
    /** @type {Stored | null} */
    const stored = await call("read", { game });
    if (!stored) await Draft.createFile("save", { game, text, version: null });
    if (!stored || stored.text === text) return game;
  }
}
