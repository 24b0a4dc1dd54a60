// Starts Partita's programs and a browser for a test, and ends them with it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, globSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as rest } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const PROGRAMS = process.env.PARTITA_PROGRAMS ?? fileURLToPath(new URL("../../target/debug", import.meta.url));
const PATIENCE = 60_000;

/** A name that the browser takes for another machine's, and that leads to loopback. */
export const REMOTE = "rti.test";

function findBrowser() {
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  const found = process.env.PARTITA_CHROMIUM ?? candidates.find(existsSync);
  assert.ok(found, "Chromium is not on PATH; install it, or name it in PARTITA_CHROMIUM");
  return found;
}

export const launch = () =>
  chromium.launch({
    executablePath: findBrowser(),
    args: ["--disable-quic", "--no-proxy-server", `--host-resolver-rules=MAP ${REMOTE} 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1`],
  });

function start(t, program, ...args) {
  const child = spawn(program === "nats-server" ? program : join(PROGRAMS, program), args, { stdio: ["ignore", "pipe", "pipe"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  const closed = once(child, "close");
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  const stop = async () => {
    child.kill("SIGINT");
    return { status: (await closed)[0], log };
  };
  t.after(stop);
  return { stop, line: async () => (await lines.next()).value ?? assert.fail(`${program} has ended: ${log}`) };
}

/** Gives the URL of a NATS server, once that accepts connections. */
export async function nats(t) {
  const data = mkdtempSync(join(tmpdir(), "partita-"));
  start(t, "nats-server", "--jetstream", "--addr=127.0.0.1", "--port=-1", `--store_dir=${data}`, `--ports_file_dir=${data}`);
  t.after(() => rmSync(data, { recursive: true }));
  const url = () => JSON.parse(readFileSync(globSync(join(data, "*.ports"))[0])).nats[0];
  await until(url, /^nats:/);
  return url();
}

export async function daemon(t, { token, cluster } = {}) {
  const data = mkdtempSync(join(tmpdir(), "partita-"));
  const args = ["--listen=127.0.0.1:0", "--admin=127.0.0.1:0", `--data-dir=${data}`];
  if (cluster) args.push(`--cluster=${cluster}`);
  if (token) {
    writeFileSync(join(data, "token"), token);
    args.push(`--admin-token-file=${join(data, "token")}`, `--admin-host=${REMOTE}`);
  }
  const { line, stop } = start(t, "rti-server", ...args);
  t.after(() => rmSync(data, { recursive: true }));
  const [listen, admin] = [await line(), await line()].map((it) => it.split(" ")[1]);

  /** Gives the next line that the scene prints, at each call. */
  async function stage(scene, argument = "") {
    const { line } = start(t, "console-stage", listen, scene, argument);
    assert.equal(await line(), "ready");
    return line;
  }
  return { url: `http://${admin}/`, listen, stage, stop };
}

export async function demo(t) {
  const { line, stop } = start(t, "rtictl", "demo", "--watch", "--admin=127.0.0.1:0");
  for (;;) {
    const url = (await line()).match(/^console +(\S+)$/)?.[1];
    if (url) return { url, stop };
  }
}

/** A page. `errors` gathers what the browser complains of, and what it asks of other origins. */
export async function visit(t, browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, ...options });
  const errors = [];
  t.after(() => page.close());
  page.setDefaultTimeout(PATIENCE);
  page.on("pageerror", (error) => errors.push(error.stack));
  page.on("console", (it) => ["error", "warning"].includes(it.type()) && errors.push(it.text()));
  page.on("request", (it) => new URL(it.url()).origin !== new URL(url).origin && errors.push(it.url()));
  await page.goto(url);
  return {
    page,
    errors,
    texts: (selector) => page.locator(selector).allTextContents(),
    click: (name) => page.getByRole("button", { name, exact: true }).click(),
    answer: (name) => page.getByRole("dialog").getByRole("button", { name, exact: true }).click(),
    /** Opens a view, and waits for its first answers. */
    async view(name) {
      await page.getByRole("link", { name, exact: true }).click();
      await page.locator("nav [aria-current]", { hasText: name }).waitFor();
      await page.locator("main:not([aria-busy])").waitFor();
    },
  };
}

/** Waits until `look` gives what is expected, which is a value or a pattern. */
export async function until(look, expected) {
  for (const end = Date.now() + PATIENCE; ; await rest(50)) {
    try {
      const seen = await look();
      return expected instanceof RegExp ? assert.match(String(seen), expected) : assert.deepEqual(seen, expected);
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}
