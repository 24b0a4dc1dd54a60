// The parts that the panels share.

import { h, patch } from "./dom.js";
import { count } from "./format.js";
import { refresh } from "./poll.js";

/** A panel's frame. */
export const card = (name, title, tools, ...body) =>
  h(`section.card.${name}`, { "aria-label": title },
    h("header", h("h2", title), h("div.tools", tools)), body);

export const empty = (title, ...hint) => h("div.empty", h("strong", title), h("p", hint));

export const table = (headings, rows) =>
  h("table",
    h("thead", h("tr", headings.map((it) => (it instanceof Node ? it : h("th", it))))),
    h("tbody", rows));

export const name = (text) => h("span.name", { title: text }, text);

export function search(label, changed = refresh) {
  let timer;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(changed, 150);
  };
  return h("input", { type: "search", placeholder: label, "aria-label": label, oninput });
}

export const matches = (text, input) => text.toLowerCase().includes(input.value.toLowerCase());

export const choice = (label, onchange = refresh) => h("select", { "aria-label": label, onchange });

/** Sets the `[value, label]` choices of a `select`. If the chosen one is gone, the first is chosen. */
export function offer(select, choices) {
  const chosen = select.value;
  patch(select, choices.map(([value, label = value]) => h("option", { value }, label)));
  if (select.value !== chosen) select.selectedIndex = Math.max(0, choices.findIndex(([value]) => value === chosen));
}

/** Which part of a long list is shown. */
export class Pager {
  offset = 0;
  element = h("div.pager");

  constructor(size) {
    this.size = size;
  }

  turn(offset) {
    this.offset = offset;
    refresh();
  }

  show(total) {
    const { size } = this;
    const last = Math.max(0, Math.ceil(total / size) - 1) * size;
    if (this.offset > last) this.turn(last);
    const { offset } = this;
    const button = (label, sign, to) =>
      h("button", { "aria-label": label, disabled: to === offset, onclick: () => this.turn(to) }, sign);
    patch(this.element, total > size && [
      h("span", `${count(offset + 1)}–${count(Math.min(total, offset + size))} of ${count(total)}`),
      button("First page", "«", 0),
      button("Previous page", "‹", Math.max(0, offset - size)),
      button("Next page", "›", Math.min(last, offset + size)),
      button("Last page", "»", last),
    ]);
  }

  slice(items) {
    this.show(items.length);
    return items.slice(this.offset, this.offset + this.size);
  }
}

export function toast(text, failed = false) {
  const element = h(failed ? "div.toast.failed" : "div.toast", text);
  document.getElementById("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), failed ? 12_000 : 4000);
}

/** Whether the operator means it. The focus starts on Cancel. */
export function confirm(question, consequence, verb) {
  const dialog = h("dialog", { "aria-label": question },
    h("h2", question),
    h("p", consequence),
    h("div.tools",
      h("button", { autofocus: true, onclick: () => dialog.close() }, "Cancel"),
      h("button.danger", { onclick: () => dialog.close("yes") }, verb)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "yes");
    };
  });
}
