// Why a federate hears nothing of a class.

import { h, patch } from "./dom.js";
import { path, plural } from "./format.js";
import { card, choice, offer } from "./widgets.js";

export function silence() {
  const [federate, klass] = ["Federate", "Class"].map((it) => choice(it));
  const body = h("div.body");

  async function update(ask) {
    const [federates, flows] = await Promise.all([ask("federates"), ask("flows")]);
    offer(federate, [["", "Choose a federate"], ...federates.map((it) => [it.name])]);
    offer(klass, [["", "Choose a class"], ...flows.map((it) => [it.class, path(it.class)])]);
    if (!federate.value || !klass.value) {
      return patch(body, h("p.hint", "Choose a federate and a class to see what is in the way. A dashed line has carried nothing yet."));
    }
    const { reasons, received } = await ask("silence", { federate: federate.value, class: klass.value });
    patch(body,
      h("ul.reasons", reasons.map((it) =>
        h("li", { "data-alarm": true },
          h("span.chip", it.kind.replaceAll("_", " ")), h("span.sentence", it.explanation)))),
      h("p.hint", !reasons.length && "Nothing is in the way. ", `It has been given ${plural(received, "message")} of this class.`));
  }
  return { element: card("silence", "Why does it hear nothing?", [federate, klass], body), update };
}
