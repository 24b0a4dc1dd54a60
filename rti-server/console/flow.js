// The graph of who publishes and who subscribes to each class.

import { h, patch, svg } from "./dom.js";
import { byName, clip, compact, count, leaf, plural, some } from "./format.js";
import { Meter, sum } from "./meter.js";
import { Pager, card, empty, matches, search } from "./widgets.js";

const SIDES = ["publishers", "subscribers"];

/** How many classes and federates are drawn, and the height of a federate's row. */
const SIZES = { brief: { classes: 3, most: 5, row: 31 }, full: { classes: 10, most: 15, row: 48 } };

const keyOf = (flow, side, party) => JSON.stringify([flow.kind, flow.class, side, party.federate, party.class]);

/** One side's nodes and edges. Beyond `most`, the quietest federates share a node. */
function column(flows, side, most, meter) {
  const totals = new Map();
  for (const { federate, messages } of flows.flatMap((it) => it[side])) {
    totals.set(federate, (totals.get(federate) ?? 0) + messages);
  }
  const busiest = [...totals.keys()].sort((a, b) => totals.get(b) - totals.get(a) || byName(a, b));
  const labels = (busiest.length > most ? busiest.slice(0, most - 1) : busiest).sort(byName);
  const rows = new Map(labels.map((it, row) => [it, row]));
  if (busiest.length > most) labels.push(`${count(busiest.length - rows.size)} more`);
  const edges = flows.flatMap((flow, index) =>
    [...Map.groupBy(flow[side], (it) => rows.get(it.federate) ?? rows.size)].map(([row, parties]) => ({
      flow, index, row, parties,
      rate: sum(parties, (it) => meter.rate(keyOf(flow, side, it))),
      messages: sum(parties, (it) => it.messages),
    })));
  return { labels, edges };
}

function graph(flows, width, { most, row: pitch }, meter) {
  const columns = SIDES.map((side) => column(flows, side, most, meter));
  const height = Math.max(flows.length * 1.6, ...columns.map((it) => it.labels.length), 3) * pitch;
  const y = (index, length) => ((index + 0.5) * height) / length;
  const [box, middle] = [Math.min(200, width * 0.17), Math.min(260, width * 0.26)];
  const [left, right] = [(width - middle) / 2, (width + middle) / 2];
  const fit = (text, room) => clip(text, Math.floor((room - 12) / 7.5));

  const edges = columns.flatMap(({ labels, edges }, side) =>
    edges.map(({ flow, index, row, parties, rate, messages }) => {
      const [near, far] = [y(row, labels.length), y(index, flows.length)];
      const [x1, y1, x2, y2] = side ? [right, far, width - box, near] : [box, near, left, far];
      const bend = (x1 + x2) / 2;
      const attributes = parties.length === 1 ? some(parties[0].attributes, 12) : "";
      return svg(`path.edge.${flow.kind}`, {
        d: `M${x1} ${y1}C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}`,
        "stroke-width": (1.5 + Math.min(6, 1.5 * Math.log10(1 + rate))).toFixed(1),
        "data-silent": messages === 0,
        "data-busy": rate > 0,
      }, svg("title", `${labels[row]}: ${plural(messages, "message")}, ${compact(rate)}/s\n${attributes}`));
    }));
  const federates = columns.flatMap(({ labels }, side) =>
    labels.map((label, row) =>
      svg("g.node", { transform: `translate(${side ? width - box : 0} ${y(row, labels.length)})` },
        svg("title", label),
        svg("rect", { y: -13, width: box, height: 26, rx: 6 }),
        svg("text", { x: box / 2, y: 4 }, fit(label, box)))));
  const classes = flows.map((flow, index) => {
    const rate = sum(columns[0].edges.filter((it) => it.flow === flow), (it) => it.rate);
    const what = flow.kind === "object" ? plural(flow.objects, "object") : "interaction";
    const unpublished = flow.publishers.length === 0;
    return svg(`g.node.class.${flow.kind}`,
      { transform: `translate(${left} ${y(index, flows.length)})`, "data-alarm": unpublished },
      svg("title", flow.class),
      svg("rect", { y: -22, width: middle, height: 44, rx: 8 }),
      svg("text", { x: middle / 2, y: -3 }, fit(leaf(flow.class), middle)),
      svg("text.note", { x: middle / 2, y: 13 }, unpublished ? "nobody publishes it" : `${what} · ${compact(rate)}/s`));
  });
  return svg("svg", { viewBox: `-1 0 ${width + 2} ${height}` }, edges, federates, classes);
}

export function flow(_federation, { brief } = {}) {
  const body = h("div.body");
  const size = brief ? SIZES.brief : SIZES.full;
  const pager = new Pager(size.classes);
  const filter = search("Filter classes or federates", () => pager.turn(0));
  const meter = new Meter();

  /** The whole flow if its class matches, or else the part of the federates that do. */
  function narrowed(flow) {
    if (matches(flow.class, filter)) return [flow];
    const hits = SIDES.map((side) => flow[side].filter((it) => matches(it.federate, filter)));
    const [publishers, subscribers] = hits.map((it, side) => (it.length ? it : flow[SIDES[side]]));
    return hits.some((it) => it.length) ? [{ ...flow, publishers, subscribers }] : [];
  }

  async function update(ask) {
    const all = await ask("flows");
    const flows = pager.slice(all.flatMap(narrowed));
    meter.read(flows.flatMap((flow) =>
      SIDES.flatMap((side) => flow[side].map((it) => [keyOf(flow, side, it), it.messages]))));
    patch(body, flows.length
      ? [h("div.columns", h("span", "Publishers"), h("span", "Classes"), h("span", "Subscribers")),
        graph(flows, Math.max(480, body.clientWidth - 32), size, meter)]
      : empty(all.length ? "Nothing matches" : "Nobody publishes or subscribes"));
  }
  return { element: card("flow", "Data flow", [!brief && filter, pager.element], body), update };
}
