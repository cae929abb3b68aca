// Builds elements. Strings become text nodes, so users' text is never read as markup.

/** @typedef {Node | string | number | null | undefined | false} Child */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens to the event of that name.
 * @param {Child[]} children
 */
function dress(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value === true) element.setAttribute(name, "");
    else if (value !== false && value != null) element.setAttribute(name, String(value));
  }
  return fill(element, children);
}

/**
 * Replaces an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) {
    if (child !== false && child != null) fragment.append(child instanceof Node ? child : String(child));
  }
  element.replaceChildren(fragment);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return dress(document.createElement(tag), attributes, children.flat());
}

/**
 * @template {keyof SVGElementTagNameMap} K
 * @param {K} tag
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return dress(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children.flat());
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} label
 * @param {() => unknown} click
 * @param {Attributes} attributes
 */
export function button(label, click, attributes = {}) {
  return html("button", { type: "button", click, ...attributes }, label);
}

/**
 * @param {string[][]} options Each is a value, then its label if that differs.
 * @param {string} chosen
 * @param {(value: string) => unknown} change
 */
export function select(options, chosen, change = () => {}) {
  const items = options.map(([value, label]) => html("option", { value, selected: value === chosen }, label ?? value));
  const element = html("select", {}, items);
  element.addEventListener("change", () => change(element.value));
  return element;
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  control.setAttribute("aria-label", label);
  return html("label", { class: "field" }, html("span", {}, label), control);
}

/**
 * @param {() => unknown} submit
 * @param {Attributes} attributes
 * @param {(Child | Child[])[]} children
 */
export function form(submit, attributes, ...children) {
  const element = html("form", attributes, ...children);
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    submit();
  });
  return element;
}

/** @param {unknown} error */
export function messageOf(error) {
  return sentence(error instanceof Error ? error.message : String(error));
}

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/**
 * A message with its `quoted` parts set as code.
 * @param {string} text
 */
export function worded(text) {
  return text.split("`").map((part, index) => (index % 2 ? html("code", {}, part) : part));
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/**
 * Tells a screen reader.
 * @param {string} text
 */
export function announce(text) {
  byId("announcer").textContent = text;
}

/**
 * Opens a dialog, which closes when `accept` succeeds and shows its error when it fails.
 * @param {string} title
 * @param {Child[]} body
 * @param {string} verb Without one, the dialog can only be closed.
 * @param {() => unknown} accept
 */
export function dialog(title, body, verb = "", accept = () => {}) {
  const trouble = html("p", { class: "notice error", role: "alert", hidden: true });
  const element = html("dialog", { "aria-label": title });
  element.addEventListener("close", () => element.remove());
  const submit = async () => {
    if (element.hasAttribute("aria-busy")) return;
    element.setAttribute("aria-busy", "true");
    try {
      await accept();
      element.close();
    } catch (error) {
      fill(trouble, worded(messageOf(error))).hidden = false;
    }
    element.removeAttribute("aria-busy");
  };
  const buttons = [button("Close", () => element.close()), verb !== "" && html("button", { class: "primary" }, verb)];
  element.append(form(submit, {}, html("h2", {}, title), body, trouble, html("div", { class: "row end" }, buttons)));
  document.body.append(element);
  element.showModal();
  return element;
}

/**
 * Hands a file to the browser to save.
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * A report that Sower has written as HTML, in which it has escaped all that users wrote. Nothing else may be given.
 * @param {string} markup
 */
export function writtenReport(markup) {
  const { body } = new DOMParser().parseFromString(markup, "text/html");
  return html("div", { class: "document" }, [...body.childNodes]);
}
