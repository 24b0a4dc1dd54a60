// The controls that change a federation.

import { Refusal, request } from "./api.js";
import { h, patch } from "./dom.js";
import { duration, path, some, time } from "./format.js";
import { refresh } from "./poll.js";
import { card, confirm, offer, toast } from "./widgets.js";

/** Gives an order, as an object or as JSON, and says how it went. */
async function give(federation, order, outcome) {
  try {
    const body = typeof order === "string" ? order : JSON.stringify(order);
    const steering = await request("steering", { federation }, body);
    if (outcome) toast(typeof outcome === "string" ? outcome : outcome(steering));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    toast(error.message, true);
  }
  refresh();
}

/** Pause, step and resume, which every view has. */
export function transport(federation) {
  const element = h("div.tools");
  const button = (label, command) => h("button", { onclick: () => give(federation, { command }) }, label);

  async function update(ask) {
    const { paused, break_at: breakAt, pace } = await ask("steering");
    const stopped = paused || breakAt != null;
    const running = pace == null ? "Live" : `Paced at ${time(pace)}/s`;
    patch(element,
      h("span.state", { "data-stopped": stopped }, paused ? "Paused" : stopped ? `Break at ${time(breakAt)}` : running),
      stopped ? button("Resume", "resume") : button("Pause", "pause"),
      button("Step", "step"));
  }
  return { element, update };
}

const field = (label, input) => h("label", h("span", label), input);
const number = (attributes) => h("input", { type: "number", step: "any", ...attributes });
const optional = (input) => (input.value === "" ? null : input.valueAsNumber);

function form(act, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    act();
  };
  return h("form.fields", { onsubmit }, children);
}

const section = (title, hint, ...body) => card("controls", title, [], h("div.body", h("p.hint", hint), body));

function timeControls(federation) {
  const [at, rate] = [number({ required: true }), number({ min: 0, placeholder: "as fast as it can" })];
  const setBreak = () => give(federation, { command: "break", time: at.valueAsNumber }, `Time stops at ${at.value}.`);
  const setPace = () =>
    give(federation, { command: "pace", rate: optional(rate) }, rate.value ? "The pace is set." : "The pace is off.");
  const element = section("Logical time", "The RTI only delays grants, so the order of events is kept.",
    form(setBreak, field("Break at time", at), h("button", "Set break")),
    form(setPace, field("Units of time a second", rate), h("button", "Set pace")));
  return { element };
}

function saveControls(federation) {
  const [label, at] = [h("input", { required: true }), number({ placeholder: "now" })];
  const [stored, progress] = [h("select", { required: true }), h("p.hint", { role: "status" })];
  const abort = h("button", { hidden: true, onclick: () => give(federation, { command: "abort" }, "It is given up.") }, "Abort");
  let labels = [];

  async function save() {
    const order = { command: "save", label: label.value, time: optional(at) };
    if (!labels.includes(order.label) || await confirm(`Replace the save ${order.label}?`, "The earlier one is lost.", "Replace")) {
      give(federation, order, "The save is requested.");
    }
  }
  async function restore() {
    const order = { command: "restore", label: stored.value };
    if (await confirm(`Restore ${order.label}?`, `${federation} loses all that has happened since.`, "Restore")) {
      give(federation, order, "The restore is requested.");
    }
  }
  async function update(ask) {
    const [saves, { ended }] = await Promise.all([ask("saves"), ask("steering")]);
    const usable = saves.stored.filter((it) => it.label != null).reverse();
    labels = usable.map((it) => it.label);
    offer(stored, usable.length
      ? usable.map((it) => [it.label, `${it.label} (${duration(it.seconds_ago)} ago)`])
      : [["", "No saves"]]);
    const current = saves.saving ?? saves.restoring;
    abort.hidden = !current;
    patch(progress, current
      ? `${saves.saving ? "Saving" : "Restoring"} ${current.label}: waiting for ${some([...current.untold, ...current.working]) || "the RTI"}.`
      : ended && `${ended.label}: ${ended.failure ?? "done"}.`);
  }
  const element = section("Save and restore", "Every federate must do its part.",
    form(save, field("Label", label), field("At time", at), h("button", "Save")),
    form(restore, field("Saved state", stored), h("button.danger", "Restore")),
    h("div.fields", progress, abort));
  return { element, update };
}

function sendControls(federation) {
  const classes = h("datalist", { id: "interactions" });
  const klass = h("input", { required: true, list: "interactions" });
  const parameters = h("textarea", { rows: 4, spellcheck: "false", placeholder: '{"Name": "value"}' });

  function send() {
    const text = parameters.value.trim() || "{}";
    try {
      JSON.parse(text);
    } catch (error) {
      return toast(`The parameters are not JSON: ${error.message}`, true);
    }
    // As typed, because parsing would round 64-bit integers.
    const order = `{"command": "send", "class": ${JSON.stringify(klass.value)}, "parameters": ${text}}`;
    give(federation, order, ({ receivers }) => (receivers.length ? `Sent to ${some(receivers)}.` : "Sent, but nobody subscribes."));
  }
  async function update(ask) {
    const flows = (await ask("flows")).filter((it) => it.kind === "interaction");
    patch(classes, flows.map((it) => h("option", { value: path(it.class) })));
  }
  const element = section("Send an interaction", "It goes out in receive order, encoded as the FOM says.",
    form(send, field("Interaction class", klass), classes, field("Parameters as JSON", parameters), h("button", "Send")));
  return { element, update };
}

function removalControls(federation) {
  const [member, reason] = [h("select", { required: true }), h("input", { placeholder: "optional" })];

  async function evict() {
    const order = { command: "evict", federate: member.value, reason: reason.value || null };
    if (await confirm(`Evict ${order.federate}?`, "It is resigned by its automatic resign directive.", "Evict")) {
      give(federation, order, `${order.federate} is evicted.`);
    }
  }
  async function destroy() {
    if (await confirm(`Destroy ${federation}?`, "Its members are evicted, and what is not saved is lost.", "Destroy")) {
      give(federation, { command: "destroy", evict: true }, `${federation} is destroyed.`);
    }
  }
  async function update(ask) {
    offer(member, [["", "Choose a federate"], ...(await ask("federates")).map((it) => [it.name])]);
  }
  const element = section("Evict and destroy", "Neither can be undone.",
    form(evict, field("Federate", member), field("Reason", reason), h("button.danger", "Evict")),
    form(destroy, h("button.danger", "Destroy the federation")));
  return { element, update };
}

export function steer(federation) {
  const parts = [timeControls, saveControls, sendControls, removalControls].map((make) => make(federation));
  return {
    element: h("div.steer", parts.map((it) => it.element)),
    update: (ask) => Promise.all(parts.map((it) => it.update?.(ask))),
  };
}
