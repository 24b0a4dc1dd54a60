// The frame: which federation and view are shown, and what is shown when there is none.
//
// A panel is a function of the federation's name that gives `{element, update(ask)}`. Only the
// panels of the current view exist, so only they ask.

import { Refusal, asker, request, token } from "./api.js";
import { cluster } from "./cluster.js";
import { h, patch, visible } from "./dom.js";
import { flow } from "./flow.js";
import { lanes } from "./lanes.js";
import { objects } from "./objects.js";
import { plan } from "./plan.js";
import { poll, refresh } from "./poll.js";
import { rates, throughput } from "./rates.js";
import { regions } from "./regions.js";
import { silence } from "./silence.js";
import { steer, transport } from "./steer.js";
import { summary } from "./summary.js";
import { traffic } from "./traffic.js";
import { waits } from "./waits.js";
import { empty, offer } from "./widgets.js";

const brief = (panel) => (federation) => panel(federation, { brief: true });

const VIEWS = new Map([
  ["overview", ["Overview", summary, brief(lanes), brief(waits), brief(plan), brief(flow), throughput]],
  ["time", ["Time", lanes, waits]],
  ["flow", ["Data flow", flow, silence]],
  ["rates", ["Rates", throughput, rates]],
  ["objects", ["Objects", objects]],
  ["plan", ["Plan", plan, regions]],
  ["traffic", ["Traffic", traffic]],
  ["steer", ["Steer", steer]],
  ["cluster", ["Cluster", cluster]],
]);

const [picker, nav, controls, trouble, main] =
  ["federation", "views", "transport", "trouble", "view"].map((id) => document.getElementById(id));

const link = (place) => `#${new URLSearchParams(place)}`;

/** Reads the fragment, and takes a token out of it. */
function place(views = VIEWS) {
  const fragment = new URLSearchParams(location.hash.slice(1));
  if (fragment.has("token")) {
    // A token has no spaces, so these were plus signs.
    token.set(fragment.get("token").replaceAll(" ", "+"));
    fragment.delete("token");
    history.replaceState(null, "", link(fragment));
  }
  const view = views.has(fragment.get("view")) ? fragment.get("view") : "overview";
  return { federation: fragment.get("federation"), view };
}

let shown = {};

function notice(key, build) {
  if (shown.key === key) return;
  shown = { key };
  document.title = "Partita";
  main.className = "notice";
  main.replaceChildren(build());
  main.querySelector("input")?.focus();
  nav.replaceChildren();
  controls.replaceChildren();
}

function open(federation, view, views) {
  const key = link({ federation, view });
  if (shown.key === key) return shown.panels;
  const [title, ...makers] = VIEWS.get(view);
  const panels = [transport, ...makers].map((make) => make(federation));
  shown = { key, panels };
  document.title = `${visible(federation)} · ${title} · Partita`;
  main.className = `view-${view}`;
  main.ariaBusy = "true";
  controls.replaceChildren(panels[0].element);
  main.replaceChildren(...panels.slice(1).map((panel) => panel.element));
  patch(nav, [...views].map(([id, [label]]) =>
    h("a", { href: link({ federation, view: id }), "aria-current": id === view && "page" }, label)));
  return panels;
}

function tokenForm() {
  const input = h("input", { type: "password", required: true, "aria-label": "Admin token" });
  const onsubmit = (event) => {
    event.preventDefault();
    token.set(input.value);
    refresh();
  };
  return h("form.card", { onsubmit },
    empty("This RTI needs its admin token", "It is in the file that the daemon was given with ",
      h("code", "--admin-token-file"), ". Only this tab keeps it."),
    h("div.fields", input, h("button.primary", "Connect")));
}

async function show() {
  place();
  const [federations, nodes] = await Promise.all([request("federations"), request("cluster")]);
  const views = new Map(VIEWS.entries().filter(([id]) => nodes || id !== "cluster"));
  const names = federations.map((it) => it.name);
  const { view, federation: asked } = place(views);
  const federation = asked ?? names[0];
  const runs = names.includes(federation);
  picker.hidden = federation === undefined;
  if (federation === undefined) {
    return notice("none", () => empty("No federation is running",
      "One shows up here as soon as a federate creates it, or you do with ", h("code", "rtictl create"), "."));
  }
  // Pinned, so that the controls never come to steer another federation by themselves.
  if (asked === null) history.replaceState(null, "", link({ federation, view }));
  offer(picker, (runs ? names : [federation, ...names]).map((it) => [it]));
  if (picker.value !== federation) picker.value = federation;
  if (!runs) {
    return notice(`gone ${federation}`, () => empty(`${federation} is not running`,
      "It shows up here if it is created again. The list above has the others."));
  }
  const ask = asker(federation);
  const status = federations[names.indexOf(federation)];
  const outcomes = await Promise.allSettled(open(federation, view, views).map((it) => it.update(ask, status, nodes)));
  main.ariaBusy = null;
  const failed = outcomes.find((it) => it.status === "rejected");
  if (failed) throw failed.reason;
}

async function round() {
  let refusal;
  try {
    await show();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    refusal = error;
  }
  const status = refusal?.status;
  document.body.classList.toggle("stale", status === 0);
  if (status === 401) {
    picker.hidden = true;
    notice("token", tokenForm);
    patch(trouble, Boolean(token.get()) && "The daemon has refused that token.");
    return false;
  }
  const outlook = shown.panels ? " This is what it said last. Trying again…" : " Trying again…";
  patch(trouble, refusal && refusal.message + (status === 0 ? outlook : ""));
  return true;
}

picker.onchange = () => (location.hash = link({ ...place(), federation: picker.value }));
addEventListener("hashchange", refresh);
place();
poll(round);
