// Numbers, names and values as people read them.

const formatter = (options) => new Intl.NumberFormat("en", { signDisplay: "negative", ...options }).format;

export const count = formatter({});
export const compact = formatter({ notation: "compact", maximumFractionDigits: 1 });
export const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Without the noise in a float's last digits. JSON has null for infinity. */
export const time = (value) =>
  value == null ? "–" : String(Number.isInteger(value) ? value : Number(value.toPrecision(13)));

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;

export const leaf = (path) => path.slice(path.lastIndexOf(".") + 1);

export const path = (name) => name.replace(/^HLA(object|interaction)Root\./, "");

export const clock = (seconds) => new Date(seconds * 1000).toLocaleTimeString("en-GB");

export const clip = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

export const some = (names, most = 4) =>
  names.slice(0, most).join(", ") + (names.length > most ? ` and ${count(names.length - most)} more` : "");

export function duration(seconds) {
  if (seconds < 90) return `${seconds.toFixed(seconds < 10 ? 1 : 0)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`;
}

/** A decoded value on one line, cut short. */
export function brief(value, nested = false) {
  if (typeof value === "number") return String(Number.isInteger(value) ? value : +value.toPrecision(7));
  if (typeof value === "string") return `"${clip(value, 200)}"`;
  if (value === null || typeof value !== "object") return String(value);
  if ("#error" in value) return "(cannot be decoded)";
  const isArray = Array.isArray(value);
  const entries = isArray ? [...value.slice(0, 13).entries()] : Object.entries(value);
  const parts = entries.slice(0, 12).map(([key, it]) => (isArray ? "" : `${key}: `) + brief(it, true));
  const text = clip(parts.join(", ") + (entries.length > 12 ? ", …" : ""), 300);
  return isArray ? `[${text}]` : nested ? `{${text}}` : text;
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least `rough`. */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  return power * ([1, 2, 5].find((it) => it * power >= rough) ?? 10);
}

/** The multiples of `step` from `low` to `high`. */
export function ticks(low, high, step) {
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.min(100, Math.floor(high / step + 1e-9) - first + 1);
  return Array.from({ length }, (_, index) => (first + index) * step + 0);
}
