// Why federates wait, in the daemon's own sentences.

import { blame } from "./blame.js";
import { h, patch } from "./dom.js";
import { Pager, card, empty } from "./widgets.js";

export function waits(federation, { brief } = {}) {
  const body = h("div.body");
  const pager = new Pager(brief ? 3 : 10);
  const row = (wait) =>
    h("li", { "data-alarm": wait.blockers.length > 0 },
      h("span.chip", wait.kind.replace("_", " ")),
      h("span.sentence", wait.explanation));

  async function update(ask) {
    const { waits } = await blame(ask, federation);
    const troubleFirst = waits.toSorted((a, b) => !a.blockers.length - !b.blockers.length);
    const rows = pager.slice(troubleFirst).map(row);
    patch(body, rows.length ? h("ul.reasons", rows) : empty("Nobody is waiting"));
  }
  return { element: card("waits", "Why they wait", pager.element, body), update };
}
