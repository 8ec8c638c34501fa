// The sums behind a result: each term with its rule, and why any did not count.

import { h } from "./dom.js";

function termRow({ value, label, source, ignored }, place, terms) {
  const isFirst = terms.findIndex((term) => term.value !== null) === place;
  const figure = value === null ? "" : `${value < 0 ? "−" : isFirst ? "" : "+"}${Math.abs(value)}`;
  const notes = [source !== label && source, ignored && `not applied: ${ignored}`].filter(Boolean);
  return h(
    ignored ? "li.ignored" : "li",
    h("span.value", figure),
    h("span", label, notes.length > 0 && h("span.quiet", ` (${notes.join("; ")})`)),
  );
}

export function workingsOf(calculations) {
  return calculations.map(({ title, terms }) => (
    h("div.sum", h("h3", title), h("ul", terms.map(termRow)))
  ));
}
