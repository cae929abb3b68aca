// The two ways in which the workbench is served: by the real binary from a temporary folder, or as static files.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, extname, join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const BINARY = resolve(process.env.SOWER ?? "target/debug/sower");
export const STATIC_FOLDER = resolve(process.env.SOWER_STATIC ?? "target/static");
export const PAGE_SOURCE = resolve("src/workbench/page");
export const MEDIA_TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
};
const FILE_KEY = "sower:1:file:";

/** The first of these programs that is installed. */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (!found) throw new Error(`there is no ${names[0]} on the PATH`);
  return found;
}

/** @param {Record<string, string | Buffer>} files */
export function folderWith(files) {
  const folder = mkdtempSync(join(tmpdir(), "sower-"));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/**
 * Runs the command in a temporary folder that holds these files, and gives what it prints, whatever its verdict.
 * @param {string[]} words
 * @param {Record<string, string>} files
 */
export function command(words, files = {}) {
  const cwd = folderWith(files);
  try {
    return execFileSync(BINARY, words, { cwd, encoding: "utf8", maxBuffer: 1 << 26, stdio: "pipe" });
  } catch (failure) {
    if (failure.status !== 1) throw failure;
    return failure.stdout;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** `sower serve`, on a folder of its own. */
export async function serverSite(files) {
  const folder = folderWith(files);
  let server;
  const start = async (port) => {
    const env = { ...process.env, SOWER_STATIC: STATIC_FOLDER };
    server = spawn(BINARY, ["serve", folder, "--port", port, "--no-open"], { env });
    for await (const line of createInterface({ input: server.stdout })) return line;
    throw new Error(`sower serve could not start on port ${port}`);
  };
  const url = await start("0");
  const stop = async () => {
    if (server.exitCode === null && server.signalCode === null && server.kill("SIGKILL")) await once(server, "exit");
  };
  return {
    url,
    folder,
    stop,
    restart: () => start(new URL(url).port),
    close: () => stop().then(() => rmSync(folder, { recursive: true })),
    read: async (_, name) => (existsSync(join(folder, name)) ? readFileSync(join(folder, name), "utf8") : null),
    write: async (_, name, text) =>
      text === null ? rmSync(join(folder, name)) : writeFileSync(join(folder, name), text),
  };
}

/** The static folder under a path, as a plain web host would serve it. The files are put in the browser's storage. */
export async function staticSite(files) {
  if (!existsSync(STATIC_FOLDER)) throw new Error(`there is no ${STATIC_FOLDER}; run \`sh src/wasm/build.sh\``);
  const server = createServer((request, response) => {
    const name = new URL(request.url, "http://localhost").pathname.replace(/^\/workbench\//, "") || "index.html";
    const path = join(STATIC_FOLDER, name);
    if (!existsSync(path)) return response.writeHead(404).end();
    const type = MEDIA_TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type }).end(readFileSync(path));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${server.address().port}`;
  const stored = Object.entries(files).map(([name, text]) => ({ name: FILE_KEY + name, value: JSON.stringify(text) }));
  const put = ([key, text]) =>
    text === null ? localStorage.removeItem(key) : localStorage.setItem(key, JSON.stringify(text));
  return {
    url: `${origin}/workbench/`,
    storageState: { cookies: [], origins: [{ origin, localStorage: stored }] },
    close: async () => server.close().closeAllConnections(),
    read: (page, name) => page.evaluate((key) => JSON.parse(localStorage.getItem(key)), FILE_KEY + name),
    write: (page, name, text) => page.evaluate(put, [FILE_KEY + name, text]),
  };
}
