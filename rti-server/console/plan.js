// The entities from above, with their trails.

import { canvas, colourOfName, palette, swatch } from "./canvas.js";
import { h, patch, visible } from "./dom.js";
import { clip, compact, count, leaf, roundStep, ticks } from "./format.js";
import { card, empty } from "./widgets.js";

/** Beyond this many, entities are dots without names or trails. */
const FEW = 60;
const TRAIL = 30;

function bounds(points) {
  const [xs, ys] = [points.map((it) => it.x), points.map((it) => it.y)];
  const [west, east, south, north] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (west + east) / 2, y: (south + north) / 2, width: east - west, height: north - south };
}

function drawGrid(context, { width, height, colour }, { x, y, scale }, project) {
  const step = roundStep(70 / scale);
  const label = (at) => (step >= 100 && Math.abs(at) < 1000 * step ? compact(at) : String(+at.toPrecision(10)));
  context.strokeStyle = colour("--line");
  context.fillStyle = colour("--muted");
  context.beginPath();
  for (const at of ticks(x - width / 2 / scale, x + width / 2 / scale, step)) {
    const left = Math.round(project({ x: at, y })[0]) + 0.5;
    context.moveTo(left, 0);
    context.lineTo(left, height);
    if (left > 40 && left < width - 36) context.fillText(label(at), left + 4, height - 6);
  }
  for (const at of ticks(y - height / 2 / scale, y + height / 2 / scale, step)) {
    const top = Math.round(project({ x, y: at })[1]) + 0.5;
    context.moveTo(0, top);
    context.lineTo(width, top);
    if (top > 14 && top < height - 20) context.fillText(label(at), 6, top - 4);
  }
  context.stroke();
}

/** An arrowhead along the trail's last leg, or a dot for what has not moved. */
function drawTrack(context, points) {
  context.globalAlpha = 0.45;
  context.lineWidth = 2;
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.stroke();
  context.globalAlpha = 1;
  const [[x, y], before] = [points.at(-1), points.at(-2)];
  context.save();
  context.translate(x, y);
  context.beginPath();
  if (before) {
    context.rotate(Math.atan2(y - before[1], x - before[0]));
    for (const corner of [[9, 0], [-6, 6], [-3, 0], [-6, -6]]) context.lineTo(...corner);
  } else context.arc(0, 0, 4, 0, 2 * Math.PI);
  context.fill();
  context.restore();
}

export function plan(_federation, { brief } = {}) {
  const [legend, note] = [h("div.legend"), h("div.overlay")];
  const colourOf = palette();
  let entities = [];
  let trails = new Map();
  // The centre, and pixels to the unit. It follows the entities until the operator moves it.
  let camera;
  let follows = true;
  // A few entities of one class are told apart by colour.
  let byName = false;

  const { element: surface, paint } = canvas({ tabindex: 0 }, (context, frame) => {
    if (!entities.length) return;
    const { width, height, colour } = frame;
    const few = entities.length <= FEW;
    if (follows) {
      const box = bounds(few ? [...trails.values()].flat() : entities);
      const scale = Math.min((width * 0.8) / box.width, (height * 0.85) / box.height);
      camera = { x: box.x, y: box.y, scale: Number.isFinite(scale) && scale > 0 ? scale : 1 };
    }
    const project = ({ x, y }) =>
      [width / 2 + (x - camera.x) * camera.scale, height / 2 - (y - camera.y) * camera.scale];
    drawGrid(context, frame, camera, project);
    for (const entity of entities) {
      const [x, y] = project(entity);
      context.fillStyle = context.strokeStyle = colour(byName ? colourOfName(entity.name) : colourOf(entity.class));
      if (!few) {
        context.fillRect(x - 1.5, y - 1.5, 3, 3);
        continue;
      }
      drawTrack(context, trails.get(entity.name).map(project));
      const isInTheWay = ([right, top]) => right > x && right < x + 80 && Math.abs(top - y) < 24;
      const side = entities.map(project).some(isInTheWay) ? -13 : 13;
      context.textAlign = side < 0 ? "right" : "left";
      context.fillStyle = colour("--text");
      context.fillText(clip(visible(entity.name), 24), x + side, y - 4);
      context.fillStyle = colour("--muted");
      if (entity.z) context.fillText(`↑ ${count(Math.round(entity.z))}`, x + side, y + 9);
    }
  });

  function move(right, down, zoom = 1) {
    if (!camera) return;
    const { x, y, scale } = camera;
    camera = { x: x + right / scale, y: y - down / scale, scale: scale * zoom };
    follows = false;
    paint();
  }
  function fit() {
    follows = true;
    paint();
  }
  const KEYS = {
    ArrowLeft: [-40, 0], ArrowRight: [40, 0], ArrowUp: [0, -40], ArrowDown: [0, 40],
    "+": [0, 0, 1.4], "-": [0, 0, 1 / 1.4],
  };
  surface.onkeydown = (event) => {
    if (!KEYS[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    move(...KEYS[event.key]);
  };
  surface.onpointermove = (event) => void (event.buttons === 1 && move(-event.movementX, -event.movementY));
  if (!brief) {
    surface.onwheel = (event) => {
      event.preventDefault();
      move(0, 0, 1.2 ** -Math.sign(event.deltaY));
    };
  }

  function extended({ name, x, y }) {
    const trail = trails.get(name) ?? [];
    const last = trail.at(-1);
    return [name, last?.x === x && last.y === y ? trail : [...trail.slice(-TRAIL), { x, y }]];
  }

  async function update(ask) {
    const { total, origin, entities: all } = await ask("positions", { limit: brief ? 1000 : 4000 });
    entities = all.filter((it) => Number.isFinite(it.x) && Number.isFinite(it.y));
    trails = new Map(entities.length <= FEW ? entities.map(extended) : []);
    const classes = [...new Set(entities.map((it) => it.class))];
    byName = classes.length === 1 && entities.length <= 6;
    const keys = byName ? [] : classes;
    const caption = [
      all.length < total && `A sample: ${count(all.length)} of ${count(total)}`,
      origin && `Metres from ${origin.latitude.toFixed(3)}°, ${origin.longitude.toFixed(3)}°`,
    ].filter(Boolean).join(" · ");
    surface.setAttribute("aria-label", `Entities drawn: ${count(entities.length)}`);
    patch(legend, keys.slice(0, brief ? 2 : 6).map((it) => swatch(colourOf(it), clip(leaf(it), 20))));
    patch(note, entities.length
      ? caption !== "" && h("span.caption", caption)
      : empty("No positions yet", "An object appears when it next updates a position or a location."));
    paint();
  }
  const tools = [
    legend,
    h("button", { "aria-label": "Zoom out", onclick: () => move(...KEYS["-"]) }, "−"),
    h("button", { "aria-label": "Zoom in", onclick: () => move(...KEYS["+"]) }, "+"),
    h("button", { onclick: fit }, "Fit"),
  ];
  return { element: card("plan", "Plan", tools, h("div.map", surface, note)), update };
}
