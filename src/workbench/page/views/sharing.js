// Two ways to give a game to someone else: a link that carries it, and a page that plays it.

import { announce, button, dialog, download, field, fill, html, select } from "../dom.js";
import { Draft, stemOf } from "../owners/draft.js";
import { address, lineParts } from "../route.js";
import { compress, expand, fromBase64, toBase64 } from "../transport/packing.js";
import { Refusal, call, greeting } from "../transport/transport.js";

/** @import { Card, Subject } from "../types.js" */
/** @import { Workspace } from "./workspace.js" */

/**
 * Bytes that a link may unpack to. Its text is stored as soon as it is opened, so it must leave the browser
 * room for the reader's own work.
 */
const LARGEST_CARRIED = 128 << 10;
const LIMIT = `${LARGEST_CARRIED >> 10} KiB`;
/** No file is in this folder, so a linked ruleset cannot mistake one of the reader's for a parent. */
export const LINK_FOLDER = "From a link";

/**
 * Shows a link to the game on the board. Unless the ruleset is the catalogue's own, the link holds its text.
 * @param {Workspace} workspace
 * @param {Subject} subject
 */
export async function shareLink({ draft, match, stem }, subject) {
  const { game, choices, patch } = subject;
  let [rules, isMerged] = [/** @type {object} */ ({ game, choices, patch }), false];
  if (draft.isFile || subject.text !== draft.stored?.text) {
    /** @type {{text: string, is_merged: boolean}} */
    const { text, is_merged } = await call("portable", subject);
    const bytes = new TextEncoder().encode(JSON.stringify({ name: stem, text }));
    if (bytes.length > LARGEST_CARRIED) throw new Refusal(`a link holds a ruleset of up to ${LIMIT}; send the file`);
    const packed = toBase64(await compress(bytes));
    const carried = packed.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
    [rules, isMerged] = [is_merged ? { carried } : { carried, choices, patch }, is_merged];
  }
  const link = new URL(address({ view: "play", ...rules, ...lineParts(match.game, match.at) }), location.href).href;
  const box = html("textarea", { class: "link-text", readonly: true, rows: 4, "aria-label": "Link" }, link);
  const remarks = [
    "The link holds the rules, the position and the moves. Nothing is uploaded.",
    isMerged && "This ruleset extends another of your files, so the link holds the rules in force as one text.",
    greeting.folder !== null && "It opens only on a computer where sower serve is running at the same port.",
  ];
  dialog("Share a link", [html("p", {}, remarks.filter(Boolean).join(" ")), box], "Copy", async () => {
    box.select();
    try {
      await navigator.clipboard.writeText(link);
    } catch {
      throw new Refusal("this browser does not let the page copy it; it is selected, so that you can");
    }
    announce("Copied.");
  });
}

/**
 * Keeps the ruleset that a link carries as unsaved text, and gives the name that it is kept under.
 * @param {string} carried
 */
export async function unpackLink(carried) {
  try {
    const bytes = await expand(fromBase64(carried.replaceAll("-", "+").replaceAll("_", "/")), LARGEST_CARRIED);
    const { name, text } = JSON.parse(new TextDecoder().decode(bytes));
    const stem = name.replace(/[/\\:\p{Cc}]/gu, "-").slice(0, 100) || "game";
    return Draft.keepLoose(text.replace(/\r\n?/g, "\n"), (suffix) => `${LINK_FOLDER}${suffix}/${stem}.sow`);
  } catch {
    throw new Refusal(`the ruleset in this link cannot be read; the link may have been cut short, or be over ${LIMIT}`);
  }
}

/**
 * Asks which games to put with this one, and downloads a page that plays them.
 * @param {Workspace} workspace
 */
export async function publish(workspace) {
  /** @type {Card[]} */
  const cards = await call("catalogue");
  const others = cards.filter((card) => card.playable && card.game !== workspace.named.game);
  const nameOf = (/** @type {Card} */ card) => (card.own ? card.game : card.title);
  /** @type {Set<Card>} */
  const added = new Set();
  const list = html("ul", { class: "games" });
  const draw = () => {
    const remove = (/** @type {Card} */ card) =>
      button("Remove", () => added.delete(card) && draw(), { class: "link" });
    const items = [...added].map((card) => html("li", {}, nameOf(card), " ", remove(card)));
    fill(list, [html("li", {}, workspace.inspection.title), ...items]);
  };
  const adder = select([["", "choose one"], ...others.map((card) => [card.game, nameOf(card)])], "", (game) => {
    for (const card of others) if (card.game === game) added.add(card);
    adder.value = "";
    draw();
  });
  draw();
  const purpose =
    "One HTML file that plays these games against the computer, with their rules and sources. It needs no network.";
  dialog("Publish as a page", [html("p", {}, purpose), list, field("Add a game", adder)], "Download", async () => {
    const drafts = await Promise.all([...added].map(({ game }) => Draft.of(game).open()));
    const subjects = [workspace.subject(), ...drafts.map(({ game, text }) => ({ game, text }))];
    download(
      `${added.size ? "games" : stemOf(workspace.named.game)}.html`,
      "text/html",
      await call("publish", { subjects }),
    );
  });
}
