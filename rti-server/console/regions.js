// Regions on two of their dimensions. Only the federates know how those map to positions, so
// they get a plan of their own.

import { canvas, colourOfName, swatch } from "./canvas.js";
import { h, patch, visible } from "./dom.js";
import { clip, count } from "./format.js";
import { Pager, card, choice, offer } from "./widgets.js";

const MARGIN = 28;

export function regions() {
  const [across, up] = ["Dimension across", "Dimension up"].map((it) => choice(it));
  const pager = new Pager(1000);
  const legend = h("div.legend.body");
  let drawn = [];
  let bounds = new Map();

  const rangeOf = (region, select) => region.ranges.find((it) => it.dimension === select.value);
  /** A region takes in the whole of a dimension that it does not name. */
  function extent(region, select) {
    const range = rangeOf(region, select);
    return range ? [range.lower / range.bound, range.upper / range.bound] : [0, 1];
  }

  const { element: surface, paint } = canvas({}, (context, { width, height, colour }) => {
    const side = Math.min(width, height) - 2 * MARGIN;
    context.translate((width - side) / 2, (height - side) / 2);
    const axis = (select) => `${visible(select.value)}: 0 to ${count(bounds.get(select.value) ?? 0)}`;
    context.strokeStyle = colour("--line");
    context.strokeRect(0, 0, side, side);
    context.fillStyle = colour("--muted");
    context.fillText(`→ ${axis(across)}`, 0, side + 18);
    if (up.value) context.fillText(`↑ ${axis(up)}`, 0, -10);
    for (const region of drawn) {
      const [[x1, x2], [y1, y2]] = [extent(region, across), extent(region, up)];
      const [left, top] = [x1 * side, (1 - y2) * side];
      const box = [left, top, Math.max(2, (x2 - x1) * side), Math.max(2, (y2 - y1) * side)];
      const subscribes = region.subscriptions.length > 0;
      context.fillStyle = context.strokeStyle = colour(colourOfName(region.federate));
      context.setLineDash(subscribes ? [5, 4] : []);
      context.strokeRect(...box);
      const beside = box[2] < 60 ? box[2] : 0;
      if (drawn.length <= 30) context.fillText(clip(visible(region.federate), 24), left + beside + 5, top + 13);
      context.globalAlpha = subscribes ? 0.07 : 0.25;
      context.fillRect(...box);
      context.globalAlpha = 1;
    }
  });
  const element = card("regions", "Regions", [across, up, pager.element], h("div.map", surface), legend);
  element.hidden = true;

  async function update(ask) {
    const { total, items } = await ask("regions", { offset: pager.offset, limit: pager.size });
    element.hidden = total === 0;
    pager.show(total);
    bounds = new Map(items.flatMap((it) => it.ranges).map((it) => [it.dimension, it.bound]));
    const dimensions = [...bounds.keys()].sort().map((it) => [it]);
    const hadNoChoice = up.length <= 1;
    offer(across, dimensions);
    offer(up, [...dimensions.filter(([it]) => it !== across.value), ["", "None"]]);
    if (hadNoChoice) up.selectedIndex = 0;
    drawn = items.filter((it) => rangeOf(it, across) || rangeOf(it, up));
    const federates = [...new Set(drawn.map((it) => it.federate))].slice(0, 6);
    surface.setAttribute("aria-label", `Regions drawn: ${count(drawn.length)}`);
    patch(legend, federates.map((it) => swatch(colourOfName(it), clip(it, 20))), h("span", "Dashed ones subscribe."));
    paint();
  }
  return { element, update };
}
