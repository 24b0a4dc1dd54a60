// The federation in a few figures.

import { blame } from "./blame.js";
import { h, patch } from "./dom.js";
import { compact, count, duration, plural, some, time } from "./format.js";
import { FederateMeter, sum } from "./meter.js";

export function summary(federation) {
  const element = h("section.summary", { "aria-label": "Summary" });
  const meter = new FederateMeter();
  let measured = false;
  const tile = (label, figure, note, alarm) =>
    h("div.card.tile", { "data-alarm": alarm }, h("h2", label), h("strong", figure), h("p", note));

  async function update(ask, status) {
    const { federates, waits, blocking } = await blame(ask, federation);
    measured = meter.read(federates) || measured;
    const rate = (of) => (measured ? compact(sum(federates, of)) : "–");
    const regulating = federates.filter((it) => it.regulating);
    const times = (regulating.length ? regulating : federates.filter((it) => it.constrained)).map((it) => it.time);
    const longest = waits.find((it) => it.blockers.length);
    patch(element,
      times.length
        ? tile("Logical time", time(Math.min(...times)), `the foremost is at ${time(Math.max(...times))}`)
        : tile("Logical time", "–", "nobody uses time management"),
      tile("Federates", count(federates.length),
        `${count(regulating.length)} regulating, ${count(sum(federates, (it) => +it.constrained))} constrained`),
      tile("Objects", count(status.objects), `${plural(sum(federates, (it) => it.held_messages), "message")} held`),
      tile("Sent a second", rate(meter.sent), measured ? `${rate(meter.received)} delivered` : "measuring…"),
      longest
        ? tile("Held up by", some([...blocking], 2), `for ${duration(longest.seconds)}`, true)
        : tile("Held up by", "Nobody", "no federate has stalled"));
  }
  return { element, update };
}
