// The object browser. The daemon filters and pages, so only one page is ever here.

import { h, patch } from "./dom.js";
import { brief, clip, clock, count, leaf, path, some, time } from "./format.js";
import { refresh } from "./poll.js";
import { Pager, card, choice, empty, name, offer, search, table } from "./widgets.js";

const UNSEEN = "The RTI keeps no values. These appear with the object's next update.";

const fields = (pairs) => h("dl", pairs.map(([key, value]) => [h("dt", key), h("dd", value)]));

/** A value in full, but for very long arrays and texts. `budget.left` counts the lines. */
function tree(value, budget = { left: 500 }) {
  if (typeof value === "string") return clip(value, 4000);
  if (value === null || typeof value !== "object") return String(value);
  const entries = Object.entries(value);
  const shown = entries.slice(0, Math.min(100, budget.left));
  budget.left -= shown.length;
  const rest = entries.length - shown.length;
  return fields([...shown.map(([key, it]) => [key, tree(it, budget)]), ...(rest ? [["…", `${count(rest)} more`]] : [])]);
}

const details = (object, seen) => [
  h("h3", object.name),
  fields([
    ["Class", path(object.class)],
    ["Handle", object.handle],
    ...object.owners.map((it) => ["Owner", `${it.federate}: ${some(it.attributes, 12)}`]),
    ["Known by", some(object.known_by, 12)],
    ...object.regions.map((it) =>
      ["Region", it.ranges.map((range) => `${range.dimension} ${range.lower}..${range.upper}`).join(", ")]),
    ...(seen?.wall ? [["Updated", clock(seen.wall)]] : []),
    ...(seen?.time != null ? [["Timestamp", time(seen.time)]] : []),
  ]),
  h("h4", "Values"),
  seen ? tree(seen.values) : h("p.hint", UNSEEN),
];

/** As many of the names as a URL has room for. */
function fitting(names) {
  let room = 30_000;
  return names.filter((it) => {
    const size = encodeURIComponent(it).length + 8;
    return size <= room && (room -= size) >= 0;
  });
}

export function objects() {
  const [list, aside] = [h("div.scroll"), h("aside", { "aria-label": "Object" })];
  const pager = new Pager(50);
  const filter = search("Filter by name", () => pager.turn(0));
  const klass = choice("Class", () => pager.turn(0));
  let chosen;

  function row(object, seen, isChosen) {
    const onclick = () => {
      chosen = object.handle;
      refresh();
    };
    return h("tr", { onclick, "aria-current": isChosen && "true" },
      h("td", h("button.link", name(object.name)), object.deleted && h("span.chip", "deleted")),
      h("td", { title: object.class }, leaf(object.class)),
      h("td.muted", name(some(object.owners.map((it) => it.federate), 2) || "nobody")),
      seen ? h("td.wide.values", brief(seen.values)) : h("td.wide.muted", { title: UNSEEN }, "no update seen yet"));
  }

  async function update(ask) {
    const classes = (await ask("flows")).filter((it) => it.kind === "object");
    offer(klass, [["", "All classes"], ...classes.map((it) => [it.class, path(it.class)])]);
    const query = { class: klass.value || null, name: filter.value || null };
    const { total, items } = await ask("objects", { ...query, offset: pager.offset, limit: pager.size });
    const names = fitting(items.map((it) => it.name));
    const values = names.length ? (await ask("values", { object: names, limit: pager.size })).objects : [];
    const seen = new Map(values.filter((it) => Object.keys(it.values).length).map((it) => [it.name, it]));
    const current = items.find((it) => it.handle === chosen) ?? items[0];
    pager.show(total);
    patch(list, current
      ? table(["Name", "Class", "Owner", "Values"], items.map((it) => row(it, seen.get(it.name), it === current)))
      : empty(query.class || query.name ? "No object matches" : "No object is registered"));
    patch(aside, current && details(current, seen.get(current.name)));
  }
  return { element: card("objects", "Objects", [klass, filter, pager.element], h("div.split", list, aside)), update };
}
