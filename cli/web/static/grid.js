// The live map: dragging tokens, and pointing at cells for a move or an area.

import { byId, svg } from "../parts/dom.js";
import { centreOf, makeMap } from "../parts/map.js";
import { isAimed, template } from "./areas.js";
import { change, creature, onChange, table } from "./table.js";

function distance([x, y], [a, b]) {
  const [across, down] = [a - x, b - y];
  const steps = [across, down, table.board.hexes ? across + down : 0].map(Math.abs);
  return `${Math.max(...steps) * table.now.system.cell} ${table.now.system.unit}`;
}

// What a draft covers if it is pointed at this cell: a drawing, the names caught and a few words.
export function cover({ actor, area, aim, anchor }, cell) {
  const { hexes, cast } = table.board;
  const from = aim === "both" ? anchor && { at: anchor, span: 1 } : creature(actor)?.look;
  if (!area || (isAimed(area) && !from?.at)) {
    const [cx, cy] = centreOf(cell, from?.span ?? 1, hexes);
    const words = `To ${cell}${from?.at ? `: ${distance(from.at, cell)}` : ""}`;
    return { drawn: svg("circle", { class: "area", cx, cy, r: (from?.span ?? 1) / 2 }), caught: [], words };
  }
  const { drawn, catches } = template(area, from, cell, hexes);
  const caught = cast.filter(({ look }) => catches(look));
  const words = `Catches ${caught.map(({ shown }) => shown).join(", ") || "nobody"}`;
  return { drawn, caught: caught.map(({ name }) => name), words };
}

// `hands` may have `pick`, `mayDrag` and `drop`.
export function startMap(hands) {
  function show(draft, cell) {
    const { drawn, words } = draft?.points && cell ? cover(draft, cell) : {};
    map.overlay.replaceChildren(...(drawn ? [drawn] : []));
    byId("map-note").textContent = words ?? (draft?.points ? "Point at a cell." : "");
  }
  const map = makeMap(byId("map"), {
    ...hands,
    mayDrag: (name) => table.past === null && hands.mayDrag(name),
    drag: (actor, cell) => show({ actor, points: true }, cell),
    drop(name, cell) {
      show(table.draft, table.draft?.cell);
      if (String(cell) !== String(creature(name).look.at)) hands.drop(name, cell);
    },
    hover: (cell) => table.draft?.points && !table.draft.cell && show(table.draft, cell),
    point(cell) {
      const { draft } = table;
      if (!draft?.points) return false;
      if (draft.onPoint) draft.onPoint(cell);
      else change({ draft: Object.assign(draft, draft.aim === "both" && !draft.anchor ? { anchor: cell } : { cell }), picked: [] });
      return true;
    },
  });
  onChange(({ board, picked, draft }) => {
    const mapless = document.body.classList.toggle("mapless", !board.cast.some(({ look }) => look.at));
    const column = byId(mapless ? "middle" : "right");
    if (byId("latest").parentNode !== column) column.append(byId("latest"));
    document.body.classList.toggle("pointing", Boolean(draft?.points));
    map.draw(board, { picked });
    show(draft, draft?.cell);
  });
}
