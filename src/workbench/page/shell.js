// What the workbench and a published page both have round their views: a place for errors, and a voice.

import { button, fill, html, messageOf, worded } from "./dom.js";
import { Refusal } from "./transport/transport.js";

const trouble = html("p", { id: "trouble", class: "notice error", role: "alert", hidden: true });

/** @param {unknown} error */
export function complain(error) {
  fill(trouble, [...worded(messageOf(error)), " ", button("Dismiss", clearComplaint)]).hidden = false;
}

export function clearComplaint() {
  fill(trouble, []).hidden = true;
}

/** @param {HTMLElement} main */
export function surround(main) {
  main.before(trouble);
  main.after(html("div", { id: "announcer", class: "unseen", role: "status" }));
  addEventListener("unhandledrejection", (event) => {
    // A refusal is for the user. Anything else is a fault, and is logged as well.
    if (event.reason instanceof Refusal) event.preventDefault();
    complain(event.reason);
  });
}
