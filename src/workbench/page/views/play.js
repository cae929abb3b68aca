// The board beside its ruleset.

import { fill, html } from "../dom.js";
import { refresh } from "../route.js";
import { Listing } from "../table/listing.js";
import { gloss } from "./gloss.js";
import { obstacleNotice } from "./heading.js";
import { tableWithTools } from "./tools.js";

/**
 * @param {import("./workspace.js").Workspace} workspace
 * @param {HTMLElement} into
 */
export async function play(workspace, into) {
  const { inspection, route } = workspace;
  const listing = new Listing();
  const table = inspection.obstacle ? null : tableWithTools(workspace, listing);
  const title = html(
    "div",
    { class: "pane-bar" },
    html("h2", {}, inspection.files[0].name),
    html("span", {}, "Each rule lights up as it acts."),
  );
  const beside = table?.element ?? html("div", {}, obstacleNotice(inspection.obstacle ?? ""));
  fill(into, [
    html(
      "div",
      { class: "bench" },
      beside,
      html("section", { class: "pane" }, title, listing.element, gloss(workspace, listing)),
    ),
  ]);
  listing.show(inspection);
  workspace.onInspected(refresh);
  await table?.show({ animate: Boolean(route.watch) });
}
