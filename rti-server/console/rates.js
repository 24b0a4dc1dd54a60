// How much is sent and delivered: in all over the last minute, and by each federate.

import { h, patch, svg } from "./dom.js";
import { byName, compact, count, duration, roundStep, ticks } from "./format.js";
import { FederateMeter, sum } from "./meter.js";
import { Pager, card, empty, matches, name, search, table } from "./widgets.js";

const WINDOW = 60_000;
/** No line is drawn across a longer time in which the console did not look. */
const GAP = 5000;

function chart(samples, width) {
  const [left, top, bottom] = [40, 8, 152];
  const peak = Math.max(1, ...samples.flatMap((it) => [it.sent, it.received]));
  const step = roundStep(peak / 4);
  const ceiling = Math.ceil(peak / step) * step;
  const x = (age) => width - (age / WINDOW) * (width - left);
  const y = (rate) => bottom - (rate / ceiling) * (bottom - top);
  const runs = [];
  samples.forEach((it, index) => (it.at - samples[index - 1]?.at < GAP ? runs.at(-1).push(it) : runs.push([it])));
  const series = (key) => runs.map((run) => {
    const xs = run.map((it) => x(samples.at(-1).at - it.at).toFixed(1));
    const line = run.map((it, index) => `${xs[index]} ${y(it[key]).toFixed(1)}`).join("L");
    return svg(`g.${key}`,
      svg("path.area", { d: `M${xs[0]} ${bottom}L${line}V${bottom}Z` }),
      svg("path.line", { d: `M${line}` }));
  });
  return svg("svg", { viewBox: `0 0 ${width} 172`, role: "img", "aria-label": "Messages a second" },
    ticks(0, ceiling, step).map((rate) => [
      svg("path.rule", { d: `M${left} ${y(rate)}H${width}` }),
      svg("text", { x: left - 8, y: y(rate) + 4, "text-anchor": "end" }, compact(rate)),
    ]),
    [[60, "start"], [30, "middle"], [0, "end"]].map(([age, anchor]) =>
      svg("text", { x: x(age * 1000), y: 169, "text-anchor": anchor }, age ? `${age} s ago` : "now")),
    ["received", "sent"].map(series));
}

/** It outlives the panel, so that the chart goes on in another view. */
let past = {};

export function throughput(federation) {
  const body = h("div.body");
  const legend = h("div.legend", h("span", h("i.sent"), "sent"), h("span", h("i.received"), "delivered"));
  if (past.federation !== federation) past = { federation, meter: new FederateMeter(), samples: [] };
  const { meter, samples } = past;

  async function update(ask) {
    const federates = await ask("federates");
    const at = performance.now();
    if (meter.read(federates)) {
      while (at - samples[0]?.at > WINDOW) samples.shift();
      samples.push({ at, sent: sum(federates, meter.sent), received: sum(federates, meter.received) });
    }
    patch(body, chart(samples, Math.max(240, body.clientWidth - 32)));
  }
  return { element: card("throughput", "Messages a second", legend, body), update };
}

export function rates() {
  const body = h("div.scroll");
  const pager = new Pager(25);
  const filter = search("Filter federates", () => pager.turn(0));
  const meter = new FederateMeter();

  async function update(ask) {
    const all = await ask("federates");
    meter.read(all);
    const load = (it) => (all.length > pager.size ? meter.sent(it) + meter.received(it) : 0);
    const federates = pager.slice(all
      .filter((it) => matches(it.name, filter))
      .sort((a, b) => load(b) - load(a) || byName(a.name, b.name)));
    const row = (it) => {
      const refused = it.exceptions.at(-1);
      return h("tr",
        h("td", name(it.name)),
        h("td.muted", name(it.type)),
        [compact(meter.sent(it)), compact(meter.received(it)),
          ...[it.sent, it.received, it.held_messages, it.unwritten_bytes].map((it) => count(it))]
          .map((figure) => h("td.number", figure)),
        h("td", { "data-alarm": it.link !== "up" }, h("span.chip", it.link)),
        h("td.muted.wide", { title: refused?.details },
          refused ? `${refused.exception} in ${refused.service}, ${duration(refused.seconds_ago)} ago` : "–"));
    };
    const figures = ["Sent/s", "Received/s", "Sent", "Received", "Held", "Unwritten bytes"];
    patch(body, federates.length
      ? table(["Federate", "Type", ...figures.map((it) => h("th.number", it)), "Link", "Last exception"], federates.map(row))
      : empty(all.length ? "No federate matches" : "Nobody has joined"));
  }
  return { element: card("rates", "Federates", [filter, pager.element], body), update };
}
