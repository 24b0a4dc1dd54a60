// The latest messages and events, newest first.

import { h, patch } from "./dom.js";
import { brief, clock, count, leaf, path, plural, time } from "./format.js";
import { refresh } from "./poll.js";
import { card, choice, empty, name, offer, table } from "./widgets.js";

const EVENTS = ["update", "interaction", "register", "delete", "retract", "join", "resign", "announce", "achieve", "synchronized"];

const row = (entry) =>
  h("tr",
    h("td.muted", clock(entry.wall)),
    h("td.number", time(entry.time)),
    h("td", h(`span.chip.${entry.kind}`, entry.kind)),
    [entry.federate, leaf(entry.class ?? ""), entry.object].map((it) => h("td", name(it ?? ""))),
    h("td.wide.values", entry.values ? brief(entry.values) : entry.count ? count(entry.count) : entry.label));

export function traffic() {
  const [body, sampled] = [h("div.scroll"), h("span.hint")];
  const [kind, federate, klass] = ["Kind", "Federate", "Class"].map((it) => choice(it));
  const frozen = h("input", { type: "checkbox", onchange: refresh });
  offer(kind, [["", "All but advances"], ...[...EVENTS, "advance"].map((it) => [it])]);

  async function update(ask) {
    if (frozen.checked) return;
    const [federates, flows] = await Promise.all([ask("federates"), ask("flows")]);
    offer(federate, [["", "All federates"], ...federates.map((it) => [it.name])]);
    offer(klass, [["", "All classes"], ...flows.map((it) => [it.class, path(it.class)])]);
    const { entries, skipped } = await ask("traffic",
      { kind: kind.value || EVENTS, federate: federate.value || null, class: klass.value || null, limit: 50 });
    patch(sampled, skipped > 0 && `A sample: ${plural(skipped, "message")} left out`);
    patch(body, entries.length
      ? table(["Clock", h("th.number", "Time"), "Kind", "Federate", "Class", "Object", "Values"],
        entries.toReversed().map(row))
      : empty("Nothing yet", "Traffic shows from the moment that somebody looks."));
  }
  const tools = [sampled, h("label.check", frozen, "Freeze"), kind, federate, klass];
  return { element: card("traffic", "Traffic", tools, body), update };
}
