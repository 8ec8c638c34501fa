// Area templates. They show who would be caught; for a spell, the rules work that out again.

import { svg } from "../parts/dom.js";
import { centreOf } from "../parts/map.js";

const EDGE = 1e-6;

export const isAimed = ({ shape, aimed }) => aimed ?? ["cone", "line", "wall"].includes(shape);

function cellsOf({ at: [x, y], span }) {
  return Array.from({ length: span * span }, (_, n) => [x + (n % span), y + Math.floor(n / span)]);
}

// An area as the rules give it, in feet.
export const inCells = ({ shape, size, width }, cell, aimed) => ({ shape, size: size / cell, width: width / cell, aimed });

// What lasts on the ground, such as a wall or a web, with its name.
export function zoneOf({ name, at, toward, ...area }, cell, hexes) {
  const { drawn } = template(inCells(area, cell, Boolean(toward)), { at, span: 1 }, toward ?? at, hexes);
  const [x, y] = centreOf(at, 1, hexes);
  return svg("g", { class: "zone" }, drawn, svg("text", { x, y: y - 0.6 }, name.replaceAll("-", " ")));
}

// `size` and `width` are in cells. An aimed one starts from the nearest cell of the look `from`,
// and a wall ends at the cell, if it reaches so far.
export function template(area, from, cell, hexes) {
  const { shape, width = 1 } = area;
  const place = (one) => centreOf(one, 1, hexes);
  const [x, y] = place(cell);
  const far = ([a, b]) => Math.hypot(a - x, b - y);
  const [left, top] = isAimed(area) ? cellsOf(from).map(place).sort((a, b) => far(a) - far(b))[0] : [x, y];
  const angle = Math.atan2(y - top, x - left);
  const size = shape === "wall" ? Math.min(area.size, far([left, top])) : area.size;
  const [near, halfAt] = {
    cone: [0, (along) => along / 2],
    line: [0, () => width / 2],
    wall: [0, () => width / 2],
    cube: [isAimed(area) ? 0 : -size / 2, () => size / 2],
  }[shape] ?? [];

  const sparesItsOrigin = isAimed(area) && shape !== "wall";

  function holds([a, b]) {
    const [right, down] = [a - left, b - top];
    if (!halfAt) return Math.hypot(right, down) <= size + EDGE;
    const along = right * Math.cos(angle) + down * Math.sin(angle);
    const aside = Math.abs(down * Math.cos(angle) - right * Math.sin(angle));
    return along >= near + (sparesItsOrigin ? EDGE : -EDGE) && along <= near + size + EDGE && aside <= halfAt(along) + EDGE;
  }

  const [first, last] = shape === "wall" ? [-0.5, size + 0.5] : [near, near + size];
  const corners = [[first, -1], [last, -1], [last, 1], [first, 1]];
  const transform = `translate(${left} ${top}) rotate(${(angle * 180) / Math.PI})`;
  const outline = halfAt
    ? ["polygon", { points: corners.map(([along, side]) => [along, side * halfAt(along)]).join(" ") }]
    : ["circle", { r: size }];
  return {
    drawn: svg(outline[0], { class: "area", transform, ...outline[1] }),
    catches: (look) => Boolean(look.at) && look.band !== "dead"
      && !(sparesItsOrigin && look === from) && cellsOf(look).map(place).some(holds),
  };
}
