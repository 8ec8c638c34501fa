// Odds and simulations, drawn.

import { h } from "../parts/dom.js";

export function oddsOf(odds) {
  return h("p", odds.text);
}
