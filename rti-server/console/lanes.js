// Federates as lanes on the axis of logical time.

import { blame } from "./blame.js";
import { h, patch } from "./dom.js";
import { byName, roundStep, ticks, time } from "./format.js";
import { Pager, card, empty, matches, name, search } from "./widgets.js";

const isTimed = (federate) => federate.regulating || federate.constrained;

/** An axis for what is near. One request for the end of time would squeeze the rest into a point. */
function axisFor(federates) {
  const stands = federates.flatMap((it) => [it.time, it.time + (it.lookahead ?? 0)]);
  const low = Math.min(...stands);
  const reach = low + 4 * (Math.max(...stands) - low || Infinity);
  const ahead = federates.flatMap((it) => [it.requested_time, it.galt]).filter((it) => it != null);
  const high = Math.max(...stands, ...ahead.filter((it) => it <= reach));
  const step = roundStep((high - low || 5) / 6);
  const from = Math.floor(low / step) * step;
  const to = Math.max(from + 5 * step, (Math.floor(high / step) + 1) * step);
  const share = (at) => Math.max(0, Math.min(1, (at - from) / (to - from)));
  const percent = (fraction) => `${(100 * fraction).toFixed(2)}%`;
  return {
    to,
    ticks: ticks(from, to, step),
    holds: (at) => at != null && at >= from && at <= to,
    at: (at) => ({ style: { left: percent(share(at)) } }),
    span: (a, b) => ({ style: { left: percent(share(a)), width: percent(share(b) - share(a)) } }),
  };
}

function track(federate, axis, breakAt) {
  if (!isTimed(federate)) return h("div.track.untimed", "not time-managed");
  const { time: now, requested_time: request, lookahead, galt } = federate;
  return h("div.track", { "aria-hidden": "true" },
    axis.ticks.map((at) => h("i.grid", axis.at(at))),
    h("i.past", axis.span(-Infinity, now)),
    lookahead != null && h("i.lookahead", axis.span(now, now + lookahead)),
    request != null && h("i.asking", axis.span(now, request)),
    request != null && h(request > axis.to ? "i.beyond" : "i.request", axis.at(request)),
    federate.constrained && axis.holds(galt) && h("i.galt", axis.at(galt)),
    axis.holds(breakAt) && h("i.break", axis.at(breakAt)),
    h("i.now", axis.at(now)));
}

export function lanes(federation, { brief } = {}) {
  const body = h("div.body");
  const pager = new Pager(brief ? 6 : 25);
  const filter = search("Filter federates", () => pager.turn(0));
  const legend = h("div.legend",
    [["now", "time"], ["lookahead", "lookahead"], ["request", "request"], ["galt", "GALT"]]
      .map(([mark, label]) => h("span", h(`i.${mark}`), label)));

  async function update(ask) {
    const [{ federates: all, waits, held, blocking }, steering] =
      await Promise.all([blame(ask, federation), ask("steering")]);
    const waiting = new Set(waits.flatMap((it) => it.waiting));
    const stateOf = (it) => {
      if (blocking.has(it.name)) return "blocker";
      if (it.link !== "up") return it.link;
      if (held.has(it.name)) return steering.paused || steering.break_at != null ? "held" : "paced";
      return waiting.has(it.name) ? "waiting" : "running";
    };
    // Lanes keep their places, unless a blocker would be on another page.
    const rank = (it) => (all.length <= pager.size ? 0 : blocking.has(it.name) ? 0 : isTimed(it) ? 1 : 2);
    const federates = pager.slice(all
      .filter((it) => matches(it.name, filter))
      .sort((a, b) => rank(a) - rank(b) || byName(a.name, b.name)));
    if (!federates.length) return patch(body, empty(all.length ? "No federate matches" : "Nobody has joined"));

    const timed = federates.filter(isTimed);
    const axis = timed.length ? axisFor(timed) : null;
    const figures = (texts) => texts.slice(0, brief ? 2 : 4).map((it) => h("span.number", { title: it }, it));
    patch(body,
      h("div.axis", h("span"), h("span"),
        h("div.track", axis?.ticks.map((at) => h("span", axis.at(at), time(at)))),
        figures(["Time", "Request", "Lookahead", "GALT"])),
      federates.map((it) =>
        h("div.lane", { "data-state": stateOf(it) },
          name(it.name),
          h("span.chip", stateOf(it)),
          track(it, axis, steering.break_at),
          figures([isTimed(it) ? it.time : null, it.requested_time, it.lookahead, it.galt].map(time)))));
  }
  return { element: card("lanes", "Logical time", [legend, !brief && filter, pager.element], body), update };
}
