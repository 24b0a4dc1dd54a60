// The console in headless Chromium, against the real daemon and real federates.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { REMOTE, daemon, demo, launch, nats, until, visit } from "./harness.js";

const VIEWS = ["Overview", "Time", "Data flow", "Rates", "Objects", "Plan", "Traffic", "Steer"];
const BLOCKERS = ".lane[data-state=blocker] .name";
const OBJECTS = ".objects tbody .link";

const browser = await launch();
after(() => browser.close());

async function staged(t, scene, argument, options) {
  const rti = await daemon(t);
  const radar = await rti.stage(scene, argument);
  return { radar, ...(await visit(t, browser, rti.url, options)) };
}

test("a stuck federation shows the root of the chain, and evicting it frees the others", async (t) => {
  const { page, texts, view, click, answer, radar, errors } = await staged(t, "stuck");
  await until(() => texts(BLOCKERS), ["laggard"]);
  assert.deepEqual(await texts(".lane .name, .lane .chip"),
    ["bystander", "running", "laggard", "blocker", "radar", "waiting", "ship", "waiting"]);
  assert.deepEqual(await texts(".tile[data-alarm] strong"), ["laggard"]);
  assert.match((await texts(".waits [data-alarm] .sentence")).join("\n"),
    /^radar has waited .* for time 7: laggard stands at 0 with lookahead 1 /m);
  const place = async (lane, mark) => (await page.locator(".lane", { hasText: lane }).locator(mark).boundingBox()).x;
  const [zero, six, seven] = [await place("laggard", ".now"), await place("ship", ".request"), await place("radar", ".request")];
  assert.equal(Math.round((six - zero) / (seven - six)), 6);

  await view("Steer");
  await page.getByRole("combobox", { name: "Federate" }).selectOption("bystander");
  await click("Evict");
  await answer("Cancel");
  await page.getByRole("combobox", { name: "Federate" }).selectOption("laggard");
  await click("Evict");
  await answer("Evict");
  assert.equal(await radar(), "granted 7");
  await view("Overview");
  assert.deepEqual(await texts(".lane .name"), ["bystander", "radar", "ship"]);
  assert.deepEqual(await texts(".waits .empty"), ["Nobody is waiting"]);
  assert.deepEqual(errors, []);
});

test("any node of a cluster shows another's federation, and all the nodes", async (t) => {
  const cluster = await nats(t);
  const [home, edge] = [await daemon(t, { cluster }), await daemon(t, { cluster })];
  await home.stage("stuck");
  const { texts, view, errors } = await visit(t, browser, edge.url);
  await until(() => texts(BLOCKERS), ["laggard"]);
  assert.deepEqual(await texts("nav a"), [...VIEWS, "Cluster"]);
  await view("Objects");
  await until(() => texts(".objects .values"), /^Cargo: "tea"/);
  await view("Cluster");
  assert.deepEqual(await texts(".cluster tr:has(a) td:nth-child(3)"), [home.listen]);
  assert.deepEqual(await texts(".cluster tr:has-text('this one') td:nth-child(3)"), [edge.listen]);
  assert.deepEqual(errors, []);
});

test("values are decoded, flows are drawn and silence is explained", async (t) => {
  const { page, texts, view, errors } = await staged(t, "stuck");
  const values = 'Cargo: "tea", Position: {X: 1.5, Y: -2.25}, Serial: "9223372036854775807"';
  await view("Objects");
  await until(() => texts(".objects .values"), [values]);
  assert.deepEqual((await texts("aside dd:not(:has(dl))")).slice(-4), ["tea", "1.5", "-2.25", "9223372036854775807"]);
  await view("Traffic");
  await until(async () => (await texts("tbody tr:first-child td")).slice(2), ["update", "ship", "Ship", "Argo", values]);
  await view("Rates");
  await until(async () => Number((await texts("tr:has([title=ship]) td"))[2]) > 0, true);

  await view("Data flow");
  assert.deepEqual(await texts(".node text:not(.note)"), ["ship", "radar", "Ship", "Hail"]);
  await page.getByRole("combobox", { name: "Federate" }).selectOption("radar");
  await page.getByRole("combobox", { name: "Class" }).selectOption({ label: "Hail" });
  await until(() => texts(".silence .chip"), ["not published"]);
  assert.deepEqual(errors, []);
});

test("an interaction reaches its subscriber, and a refusal is shown", async (t) => {
  const { page, texts, view, click, radar } = await staged(t, "stuck");
  await view("Steer");
  await page.getByLabel("Interaction class").fill("Hail");
  await page.getByLabel("Parameters").fill('{"Wrds": "ahoy"}');
  await click("Send");
  await until(() => texts(".toast.failed"), /"Wrds"/);
  await page.getByLabel("Parameters").fill('{"Words": "ahoy"}');
  await click("Send");
  assert.equal(await radar(), "told ahoy");
  await until(() => texts(".toast"), ["Sent to radar."]);
});

test("a save that is ignored names who has not done their part, and can be given up", async (t) => {
  const { page, texts, view, click, errors } = await staged(t, "stuck");
  await view("Steer");
  await page.getByLabel("Label").fill("noon");
  await click("Save");
  await until(() => texts("main [role=status]"), /^Saving noon: waiting for .*laggard/);
  await click("Abort");
  await until(() => texts("main [role=status]"), /^noon: (?!done)/);
  assert.deepEqual(errors, []);
});

test("markup in names and values stays text", async (t) => {
  const markup = `"'><img src=x onerror=alert(1)><marquee>&amp;#?%</marquee>`;
  const shown = `${markup}\\u{202e}`;
  // Without the policy, which would otherwise hide a fault in the page's own code.
  const { page, texts, view, click, errors } = await staged(t, "stuck", `${markup}\u202e`, { bypassCSP: true });
  const isInert = async () => assert.equal(await page.locator("marquee, img:not(.brand img), [onerror]").count(), 0);
  const sights = [
    ["Overview", "#federation option", `Harbour${shown}`],
    ["Overview", ".tile[data-alarm] strong", `laggard${shown}`],
    ["Time", BLOCKERS, `laggard${shown}`],
    ["Time", ".sentence", `laggard${shown} stands`],
    ["Data flow", ".node title", `ship${shown}`],
    ["Rates", "td", `vessel${shown}`],
    ["Objects", OBJECTS, `Argo${shown}`],
    ["Objects", ".values", `tea${shown}`],
    ["Objects", "aside dd", `tea${shown}`],
    ["Traffic", ".values", `tea${shown}`],
    ["Steer", "main option", `radar${shown}`],
  ];
  for (const [name, selector, text] of sights) {
    await view(name);
    await until(async () => (await texts(selector)).find((it) => it.includes(text)) !== undefined || selector, true);
    await isInert();
  }
  await click("Destroy the federation");
  assert.deepEqual(await texts("dialog h2"), [`Destroy Harbour${shown}?`]);
  await isInert();
  assert.equal(await page.title(), `Harbour${shown} · Steer · Partita`);
  assert.deepEqual(errors, []);
});

test("the policy forbids markup from strings, other origins and frames", async (t) => {
  const { url } = await daemon(t);
  const { page } = await visit(t, browser, url);
  await assert.rejects(page.evaluate(() => (document.body.innerHTML = "<b>")), /TrustedHTML/);
  const other = url.replace("127.0.0.1", REMOTE);
  const violated = await page.evaluate((other) => new Promise((resolve) => {
    document.addEventListener("securitypolicyviolation", (it) => it.blockedURI === other && resolve(it.violatedDirective));
    fetch(other).catch(() => {});
  }), other);
  assert.equal(violated, "connect-src");
  assert.match((await fetch(url)).headers.get("content-security-policy"), /frame-ancestors 'none'/);
  assert.equal((await page.goto(other)).status(), 403);
});

test("under another name it asks for the token, and then looks and steers", async (t) => {
  const token = "0123456789+abcdef/=";
  const rti = await daemon(t, { token });
  await rti.stage("stuck");
  const url = rti.url.replace("127.0.0.1", REMOTE);
  const { page, texts, click, errors } = await visit(t, browser, url);
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await page.getByLabel("Admin token").fill("0123456789-wrong");
  await click("Connect");
  await until(() => texts("#trouble"), /refused that token/);
  await page.getByLabel("Admin token").fill(token);
  await click("Connect");
  await until(() => texts(BLOCKERS), ["laggard"]);
  await click("Pause");
  await until(() => texts(".state"), ["Paused"]);
  assert.deepEqual(errors.filter((it) => !it.includes("401")), []);

  const linked = await visit(t, browser, `${url}#token=${token}`);
  await until(() => linked.texts(BLOCKERS), ["laggard"]);
  assert.doesNotMatch(linked.page.url(), /token/);
});

test("it follows a federation from before its creation to after its daemon's end", async (t) => {
  const rti = await daemon(t);
  const { texts, view, click, answer, errors } = await visit(t, browser, rti.url);
  await until(() => texts(".empty strong"), ["No federation is running"]);
  await rti.stage("stuck");
  await view("Steer");
  assert.deepEqual(errors, []);
  await click("Destroy the federation");
  await answer("Destroy");
  await until(() => texts(".empty strong"), ["Harbour is not running"]);
  await rti.stop();
  await until(() => texts("#trouble"), /does not answer/);
});

test("the demo is drawn, and stops, steps, saves and goes back as it is told", async (t) => {
  const { url, stop } = await demo(t);
  const { page, texts, view, click, answer, errors } = await visit(t, browser, url);
  const times = async () => {
    const federates = await (await fetch(`${url}api/federates?federation=AirTraffic`)).json();
    return Object.fromEntries(federates.map((it) => [it.name, it.time]));
  };
  const give = async (label, value, button) => {
    await page.getByLabel(label, { exact: true }).fill(String(value));
    await click(button);
  };

  await view("Plan");
  await page.getByLabel("Entities drawn: 3").waitFor();
  await page.getByLabel("Regions drawn: 4").waitFor();
  const picture = () => page.locator(".plan canvas").evaluate((it) => it.toDataURL());
  const first = await picture();
  await until(async () => (await picture()) !== first, true);

  await view("Steer");
  await click("Pause");
  await until(() => texts(".state"), ["Paused"]);
  // Everybody's step divides it.
  const end = (Math.floor((await times()).radar / 20) + 2) * 20;
  const atEnd = { ALPHA: end, BRAVO: end, CHARLIE: end, radar: end, observer: end };
  await give("Break at time", end, "Set break");
  await until(times, atEnd);
  await give("Label", "noon", "Save");
  await until(() => texts("main [role=status]"), ["noon: done."]);
  await click("Step");
  await until(times, { ...atEnd, ALPHA: end + 4, radar: end + 4 });
  await give("Break at time", end, "Set break");
  await until(() => texts(".state"), [`Break at ${end}`]);
  await click("Restore");
  await answer("Restore");
  await until(times, atEnd);
  await click("Resume");
  await until(async () => (await times()).observer > end, true);
  assert.deepEqual(errors, []);
  await page.close();
  assert.deepEqual(await stop(), { status: 0, log: "" });
});

test("no view is wider than a narrow window", async (t) => {
  const { page, view, errors } = await staged(t, "stuck", "g".repeat(200), { viewport: { width: 400, height: 800 } });
  for (const name of VIEWS) {
    await view(name);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 400, name);
  }
  assert.deepEqual(errors, []);
});

test("100,000 objects are paged, filtered and sampled", async (t) => {
  const { page, texts, view, click, errors } = await staged(t, "crowd", "100000");
  const named = (...numbers) => numbers.map((it) => `HLAobject1-${it}`);
  const fifty = (first, step = 1) => named(...Array.from({ length: 50 }, (_, index) => first + index * step));
  const sizes = [];
  page.on("response", (it) => sizes.push(Number(it.headers()["content-length"])));

  await until(() => texts(".tile:nth-child(3) strong"), ["100,000"]);
  await view("Objects");
  assert.deepEqual(await texts(OBJECTS), fifty(1));
  assert.deepEqual(await texts(".pager span"), ["1–50 of 100,000"]);
  await click("Next page");
  await until(() => texts(OBJECTS), fifty(51));
  await click("Last page");
  await until(() => texts(OBJECTS), fifty(99_951));
  await page.getByRole("combobox", { name: "Class" }).selectOption({ label: "Ship.Tug" });
  await until(() => texts(OBJECTS), fifty(1000, 1000));
  assert.deepEqual(await texts(".pager span"), ["1–50 of 100"]);
  await page.getByLabel("Filter by name").fill("object1-77");
  await until(() => texts(OBJECTS), named(77_000));
  await until(() => texts(".values"), new RegExp(`Serial: "${2n ** 63n - 77_000n}"$`));

  await view("Plan");
  await until(() => texts(".caption"), ["A sample: 4,000 of 100,000"]);
  for (const name of VIEWS) {
    await view(name);
    const elements = await page.locator("*").count();
    assert.ok(elements < 1500, `${name} has ${elements} elements`);
  }
  assert.ok(Math.max(...sizes) < 500_000, `an answer has ${Math.max(...sizes)} bytes`);
  assert.deepEqual(errors, []);
});
