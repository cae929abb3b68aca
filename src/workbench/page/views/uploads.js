// Files that the user picks in the browser's own dialog.

import { button, html } from "../dom.js";
import { Refusal } from "../transport/transport.js";

const LARGEST_UPLOAD = 1 << 19;

/**
 * A button that opens the dialog, with the hidden input behind it.
 * @param {string} label
 * @param {import("../dom.js").Attributes} attributes For the input.
 * @param {(files: File[]) => Promise<unknown>} take
 */
export function filePicker(label, attributes, take) {
  const input = html("input", { type: "file", hidden: true, ...attributes });
  input.addEventListener("change", () => {
    const files = [...(input.files ?? [])];
    // So that the same file can be picked again.
    input.value = "";
    if (files.length) take(files);
  });
  return [button(label, () => input.click()), input];
}

/**
 * A file as `uploads.rs` takes it. It goes as bytes, since Sower knows the encodings that such files come in.
 * @param {File} file
 */
export async function upload(file, limit = LARGEST_UPLOAD) {
  if (file.size > limit) throw new Refusal(`\`${file.name}\` is over the workbench's limit of ${limit >> 10} KiB`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Refusal(`\`${file.name}\` cannot be read`);
  });
  return { name: file.name, bytes: [...new Uint8Array(bytes)] };
}
