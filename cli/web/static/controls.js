// Form fields and the dialog.

import { byId, h, redraw } from "../parts/dom.js";

const PLAIN = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

export function field(label, name, attributes = {}) {
  const kind = attributes.wide ? "label.field.wide" : "label.field";
  return h(kind, h("span", label), h("input", { name, ...PLAIN, ...attributes, wide: null }));
}

// Each choice is a value, or a value and its words.
export function choice(label, name, choices, attributes = {}) {
  const options = choices.map((one) => [one].flat()).map(([value, words]) => (
    h("option", { value }, words ?? value)
  ));
  return h("label.field", h("span", label), h("select", { name, ...attributes }, options));
}

export function tick(label, name, attributes = {}) {
  return h("label.tick", h("input", { type: "checkbox", name, ...attributes }), label);
}

export function button(words, onclick, attributes = {}) {
  const { kind, ...rest } = attributes;
  return h(kind ? `button.${kind}` : "button", { type: "button", onclick, ...rest }, words);
}

export const valuesOf = (made) => Object.fromEntries(
  [...new FormData(made)].map(([name, value]) => [name, value.trim?.() ?? value]),
);

export function form(onSubmit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    onSubmit(valuesOf(event.target), event.submitter?.value);
  };
  return h("form", { onsubmit }, ...children);
}

export const show = (element, isShown) => element.toggleAttribute("hidden", !isShown);

export const outcomeBox = () => h("div.outcome", { role: "status" });

const dialog = byId("dialog");
export const closeDialog = () => dialog.close();
dialog.addEventListener("mousedown", (event) => event.target === dialog && closeDialog());

export function openDialog(title, ...content) {
  const close = button("×", closeDialog, { kind: "close", "aria-label": "Close" });
  redraw(dialog, h(
    "div.sheet",
    h("div.heading", h("h2", { id: "dialog-title" }, title), close),
    content,
  ));
  if (dialog.open) close.focus();
  else dialog.showModal();
}

// A double tap is one tap, although the page has moved on between the two.
export function once(work, milliseconds = 600) {
  let last = -Infinity;
  return () => {
    if (performance.now() - last < milliseconds) return;
    last = performance.now();
    work();
  };
}
