// Area templates. They show who would be caught; for a spell, the rules work that out again.

import { svg } from "../parts/dom.js";
import { centreOf } from "../parts/map.js";

const EDGE = 1e-6;

export const isAimed = ({ shape, aimed }) => aimed ?? ["cone", "line"].includes(shape);

function cellsOf({ at: [x, y], span }) {
  return Array.from({ length: span * span }, (_, n) => [x + (n % span), y + Math.floor(n / span)]);
}

// `size` and `width` are in cells. An aimed one starts from the nearest cell of the look `from`.
export function template(area, from, cell, hexes) {
  const { shape, size, width = 1 } = area;
  const place = (one) => centreOf(one, 1, hexes);
  const [x, y] = place(cell);
  const far = ([a, b]) => Math.hypot(a - x, b - y);
  const [left, top] = isAimed(area) ? cellsOf(from).map(place).sort((a, b) => far(a) - far(b))[0] : [x, y];
  const angle = Math.atan2(y - top, x - left);
  const [near, halfAt] = {
    cone: [0, (along) => along / 2],
    line: [0, () => width / 2],
    cube: [isAimed(area) ? 0 : -size / 2, () => size / 2],
  }[shape] ?? [];

  function holds([a, b]) {
    const [right, down] = [a - left, b - top];
    if (!halfAt) return Math.hypot(right, down) <= size + EDGE;
    const along = right * Math.cos(angle) + down * Math.sin(angle);
    const aside = Math.abs(down * Math.cos(angle) - right * Math.sin(angle));
    return along >= near + (isAimed(area) ? EDGE : -EDGE) && along <= near + size + EDGE && aside <= halfAt(along) + EDGE;
  }

  const corners = [[near, -1], [near + size, -1], [near + size, 1], [near, 1]];
  const transform = `translate(${left} ${top}) rotate(${(angle * 180) / Math.PI})`;
  const outline = halfAt
    ? ["polygon", { points: corners.map(([along, side]) => [along, side * halfAt(along)]).join(" ") }]
    : ["circle", { r: size }];
  return {
    drawn: svg(outline[0], { class: "area", transform, ...outline[1] }),
    catches: (look) => Boolean(look.at) && look.band !== "dead"
      && !(isAimed(area) && look === from) && cellsOf(look).map(place).some(holds),
  };
}
