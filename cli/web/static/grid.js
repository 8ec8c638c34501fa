// The live map: dragging tokens, and pointing at cells for a move or an area.

import { byId, patch, svg } from "../parts/dom.js";
import { centreOf, makeMap } from "../parts/map.js";
import { isAimed, template, zoneOf } from "./areas.js";
import { change, creature, onChange, table } from "./table.js";

function steps([x, y], [a, b]) {
  const [across, down] = [a - x, b - y];
  return Math.max(...[across, down, table.board.hexes ? across + down : 0].map(Math.abs));
}

export const lengthOf = (cells) => `${cells * table.now.system.cell} ${table.now.system.unit}`;

// In cells, between the nearest cells of two who are on the grid.
export function gap(one, other) {
  const nearest = ({ at, span }, to) => at.map((low, axis) => Math.min(Math.max(to[axis], low), low + span - 1));
  const there = nearest(other, one.at);
  return steps(nearest(one, there), there);
}

// What a draft covers if it is pointed at this cell: a drawing, the names caught and a few words.
export function cover({ actor, area, aim, anchor }, cell) {
  const { hexes, cast } = table.board;
  const from = aim === "both" ? anchor && { at: anchor, span: 1 } : creature(actor)?.look;
  if (!area || (isAimed(area) && !from?.at)) {
    const [cx, cy] = centreOf(cell, from?.span ?? 1, hexes);
    const words = from?.at ? `To ${cell}: ${lengthOf(steps(from.at, cell))}` : `From ${cell}`;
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
    const lacksAnEnd = draft?.aim === "both" && !cell && draft.anchor;
    const { zones, hexes } = table.board;
    patch(
      map.overlay,
      zones.map((zone) => zoneOf(zone, table.now.system.cell, hexes)),
      lacksAnEnd ? cover({ actor: null }, draft.anchor).drawn : drawn,
    );
    const asked = draft?.aim !== "both" ? "a cell" : lacksAnEnd ? "its other end" : "one end of it";
    patch(byId("map-note"), words ?? (draft?.points && `Point at ${asked}.`));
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
      else {
        const startsAWall = draft.aim === "both" && (!draft.anchor || draft.cell);
        change({ draft: Object.assign(draft, startsAWall ? { anchor: cell, cell: null } : { cell }), picked: [] });
      }
      return true;
    },
  });
  onChange(({ board, picked, draft }) => {
    const mapless = document.body.classList.toggle("mapless", !board.cast.some(({ look }) => look.at));
    const column = byId(mapless ? "middle" : "right");
    if (byId("latest").parentNode !== column) column.append(byId("latest"));
    document.body.classList.toggle("pointing", Boolean(draft?.points));
    if (!mapless) map.draw(board, { picked });
    show(draft, draft?.cell);
  });
}
