// A canvas that follows its size, the screen's density and the colour scheme.

import { h } from "./dom.js";

const COLOURS = 6;

/** `draw(context, {width, height, colour})` is called by `paint`, and when the size changes. */
export function canvas(attributes, draw) {
  const element = h("canvas", { role: "img", ...attributes });
  function paint() {
    const { clientWidth: width, clientHeight: height } = element;
    if (!width || !height) return;
    [element.width, element.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const context = element.getContext("2d");
    const style = getComputedStyle(element);
    const colours = {};
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `11px ${style.fontFamily}`;
    draw(context, { width, height, colour: (name) => (colours[name] ??= style.getPropertyValue(name)) });
  }
  new ResizeObserver(paint).observe(element);
  return { element, paint };
}

/** Gives each key a colour, as the name of a CSS property, and keeps to it. */
export function palette() {
  const known = new Map();
  return (key) => {
    if (!known.has(key)) known.set(key, `--series-${known.size % COLOURS}`);
    return known.get(key);
  };
}

/** Shared, so that an entity and the federate of its name look alike side by side. */
export const colourOfName = palette();

export const swatch = (colour, label) =>
  h("span", h("i.swatch", { style: { background: `var(${colour})` } }), label);
