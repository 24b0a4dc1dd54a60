// The nodes of the cluster, and the federations whose home each is.

import { h, patch } from "./dom.js";
import { card, name, table } from "./widgets.js";

export function cluster(federation) {
  const body = h("div.body");
  const links = (names) => names.flatMap((it, index) => [index > 0 && ", ",
    h("a", { href: `#${new URLSearchParams({ federation: it })}` }, it === federation ? h("strong", it) : it)]);

  function update(_ask, _status, { asked, nodes, homeless }) {
    const row = (node) => h("tr",
      h("td", h("code", node.id), node.id === asked && " (this one)"),
      h("td", name(node.host)),
      h("td", node.listen ?? "–"),
      h("td", h("span.chip", node.draining ? "draining" : "serving")),
      h("td", links(node.federations)));
    patch(body,
      table(["Node", "Host", "Listens at", "State", "Home of"], nodes.map(row)),
      homeless.length > 0 && h("p", "Without a home: ", links(homeless)));
  }
  return { element: card("cluster", "Cluster", [], body), update };
}
