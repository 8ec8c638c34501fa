// The fight's data, and the board at any frame. The fields follow frames.py.

import { byId } from "./parts/dom.js";
import { lookOf } from "./parts/order.js";

const data = JSON.parse(byId("data").textContent);
const terms = data.terms.map(([value, label, source, ignored]) => ({ value, label, source, ignored }));

// `cards` are the amendments that changed it.
export const frames = data.frames.map(([action, round, text, why, by, time, passing, acting, slot, waiting, blows, sums]) => {
  const cards = data.amended[action] ?? [];
  return { action, round, text, why, by, time, passing, acting, slot, waiting, blows, sums, cards, revised: cards.length > 0 };
});

export const everyone = data.names.map(([name, label], id) => ({
  name,
  label,
  looks: data.looks[id].map(([frame, look]) => [frame, look && lookOf(look)]),
}));

export const roundStarts = [...frames.keys()].filter(
  (index) => index > 0 && frames[index].round !== frames[index - 1].round,
);

// Of [frame, value] pairs in order, the value in force at `index`.
export function valueAt(changes, index) {
  let low = 0;
  let high = changes.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (changes[middle][0] <= index) low = middle + 1;
    else high = middle;
  }
  return low ? changes[low - 1][1] : null;
}

export function boardAt(index) {
  return {
    ...frames[index],
    hexes: data.hexes,
    cast: everyone.map(({ name, label, looks }) => ({ name, shown: name, label, look: valueAt(looks, index) })),
    order: valueAt(data.orders, index) ?? [],
    workings: frames[index].sums.map(([title, ids]) => ({ title, terms: ids.map((id) => terms[id]) })),
  };
}
