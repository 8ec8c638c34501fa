// The order, from a board: one moment of a fight, whose creatures are given by their place in `cast`.

import { h, patch, reveal } from "./dom.js";

// The fields follow looks.py.
export function lookOf(fields) {
  const [fill, figure, band, remarks, at, span, side, ac, initiative, seated, veiled, facing, fate, left]
    = fields;
  return { fill, figure, band, remarks, at, span, side, ac, initiative, seated, veiled, facing, fate, left };
}

export function classesOf(look) {
  const side = look.side < 2 ? look.side : 2 + (look.side % 3);
  return [`side${side}`, look.band, ...(look.veiled ? ["veiled"] : [])];
}

export function momentOf({ round, acting, cast }) {
  if (!round) return "Before the start";
  return `Round ${round}${acting === null ? "" : ` · ${cast[acting].shown}’s turn`}`;
}

export function healthBar(look) {
  return h("span.bar", h("span", { style: { width: `${look.fill}%` } }));
}

export function tagsOf(look, ...more) {
  return h("span.tags", [...look.remarks, ...more].map((tag) => tag && h("span.tag", tag)));
}

function creatureRow({ name, shown, label, look }, place, current, mayReact, { pick, picked }) {
  const parts = [
    h("span.chip", { "aria-hidden": true }, label),
    h("span.name", shown),
    h("span.figure", look.figure),
    healthBar(look),
    h(
      "span.small.quiet.numbers",
      [look.initiative !== null && `init ${look.initiative}`, look.ac !== null && `AC ${look.ac}`]
        .filter(Boolean).join(" · "),
    ),
    tagsOf(look, mayReact && "may react"),
    look.left.length > 0 && h("span.left.quiet", look.left.map((text) => [h("span", text), " "])),
    look.at && h("span.unseen", ` at ${look.at}`),
    look.fate && h("span.fate.quiet", look.fate),
  ];
  const pressed = { "aria-pressed": picked?.includes(name), "data-key": `${place} ${name}` };
  return h(
    ["li", ...classesOf(look)].join("."),
    { "aria-current": current ? "true" : null },
    pick ? h("button.row", { ...pressed, onclick: () => pick(name) }, parts) : h("div.row", parts),
  );
}

// With `pick`, each row is a button, and those `picked` are pressed.
export function drawOrder(list, board, choosing = {}) {
  const { cast, order, slot, acting, waiting } = board;
  const seated = new Set(order.filter((id) => cast[id]?.look?.seated));
  const rows = [
    ...order.map((id, place) => seated.has(id) && [id, place, place === slot && id === acting]),
    ...cast.map((one, id) => one.look && !seated.has(id) && [id, "", id === acting]),
  ].filter(Boolean).map(([id, place, current], nth) => {
    const facts = [cast[id], place, current, waiting.includes(id)];
    const key = JSON.stringify([facts, choosing.picked?.includes(cast[id].name)]);
    const drawn = list.children[nth];
    return drawn?.key === key ? drawn : Object.assign(creatureRow(...facts, choosing), { key });
  });
  patch(list, rows.length ? rows : h("li.quiet", "Nobody yet."));
  const turn = list.querySelector("[aria-current]");
  if (turn && list.turn !== `${board.round} ${slot}`) {
    requestAnimationFrame(() => turn.isConnected && reveal(list, turn));
  }
  list.turn = `${board.round} ${slot}`;
}
