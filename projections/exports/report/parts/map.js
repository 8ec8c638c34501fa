// The grid, with a token for each creature. One unit is one cell.

import { makeCamera } from "./camera.js";
import { patch, svg } from "./dom.js";
import { classesOf } from "./order.js";

const HEX_ROW = Math.sqrt(3) / 2;
const LEAST_LABEL_PIXELS = 11;
const LEAST_GRID_PIXELS = 6;
const DRAG_PIXELS = 6;

export function centreOf([x, y], span, hexes) {
  const [column, row] = [x + (span - 1) / 2, y + (span - 1) / 2];
  return hexes ? [column + row / 2, row * HEX_ROW] : [column, row];
}

function cellAt([x, y], span, hexes) {
  const row = Math.round((hexes ? y / HEX_ROW : y) - (span - 1) / 2);
  const shift = hexes ? (row + (span - 1) / 2) / 2 : 0;
  return [Math.round(x - shift - (span - 1) / 2) + 0, row + 0];
}

export function boundsOf(looks, hexes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const look of looks) {
    if (!look?.at) continue;
    const [x, y] = centreOf(look.at, look.span, hexes);
    const reach = look.span / 2 + 0.8;
    [left, top] = [Math.min(left, x - reach), Math.min(top, y - reach)];
    [right, bottom] = [Math.max(right, x + reach), Math.max(bottom, y + reach)];
  }
  return left === Infinity ? null : { x: left, y: top, width: right - left, height: bottom - top };
}

function gridPattern(hexes) {
  const side = 1 / Math.sqrt(3);
  const [height, d] = hexes
    ? [3 * side, `M0 ${side / 2}L.5 0 1 ${side / 2}v${side}l-.5 ${side / 2}v${side}`
      + `m0 ${-side}L0 ${1.5 * side}v${-side}`]
    : [1, "M0 0H1V1H0z"];
  const place = { x: -0.5, y: hexes ? -side : -0.5, width: 1, height };
  return svg("pattern", { id: "grid", patternUnits: "userSpaceOnUse", ...place }, svg("path", { d }));
}

// Drawn 100 units wide, and scaled to its space.
function tokenParts({ shown, label, look }, hexes) {
  const [x, y] = look.facing ? centreOf(look.facing, 1, hexes) : [];
  const turned = `rotate(${(Math.atan2(y, x) * 180) / Math.PI})`;
  const size = `max(${Math.min(34, 88 / [...label].length)}px, var(--least) / ${look.span})`;
  return [
    svg("title", `${shown}, ${look.figure}, at ${look.at}`),
    svg("circle", { class: "halo", r: 58 }),
    svg("circle", { class: "body", r: 39 }),
    svg("circle", { class: "health", r: 45, pathLength: 100, "stroke-dasharray": `${look.fill} 100` }),
    ...(look.facing ? [svg("path", { class: "facing", d: "M44 -17 68 0 44 17z", transform: turned })] : []),
    svg("text", { style: { fontSize: size } }, label),
  ];
}

// The `hands` may have `pick(name)`, `point(cell)`, `hover(cell)`, `mayDrag(name)`, `drag(name,
// cell)` and `drop(name, cell)`.
export function makeMap(box, hands = {}) {
  const [pattern, ground] = [svg("defs"), svg("rect", { fill: "url(#grid)" })];
  const [overlay, lines, fallen, standing] = [svg("g"), svg("g", { class: "blows" }), svg("g"), svg("g")];
  const label = "Where everyone stands. The arrows pan, and + and − zoom.";
  const sheet = box.appendChild(svg(
    "svg", { role: "img", tabindex: 0, "aria-label": label },
    pattern, ground, overlay, lines, fallen, standing,
  ));
  const camera = makeCamera(sheet, (seen, scale) => {
    for (const [name, value] of Object.entries(seen)) ground.setAttribute(name, value);
    ground.style.display = scale < LEAST_GRID_PIXELS ? "none" : "";
    sheet.style.setProperty("--least", `${(100 * LEAST_LABEL_PIXELS) / scale}px`);
  });
  const tokens = new Map();
  let hexes = null;

  function put({ group, look }, cell) {
    const [x, y] = centreOf(cell, look.span, hexes);
    group.style.transform = `translate(${x}px, ${y}px) scale(${look.span / 100})`;
  }

  function drawToken(one, acting, picked) {
    const token = tokens.get(one.name) ?? { group: svg("g"), name: one.name };
    const { look } = one;
    const drawn = JSON.stringify([one.label, look, hexes]);
    tokens.set(one.name, token);
    if (token.drawn !== drawn) patch(token.group, tokenParts(one, hexes));
    Object.assign(token, { look, drawn });
    const marks = [acting && "acting", picked && "picked", look.remarks.includes("secret") && "secret", hands.mayDrag?.(one.name) && "loose"];
    const classes = ["token", ...classesOf(look), ...marks.filter(Boolean)].join(" ");
    if (token.classes !== classes) token.group.setAttribute("class", token.classes = classes);
    const layer = look.band === "dead" ? fallen : standing;
    if (token.group.parentNode !== layer) layer.append(token.group);
    put(token, look.at);
  }

  function line(from, to, kind) {
    const [[x1, y1], [x2, y2]] = [from, to].map(({ at, span }) => centreOf(at, span, hexes));
    return svg("line", { x1, y1, x2, y2, class: kind });
  }

  // One finger pans or drags a token, and two zoom.
  const fingers = new Map();
  let press = null;
  const cellOf = (event, span = 1) => cellAt(camera.pointAt(event), span, hexes);
  const apart = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY);
  sheet.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    const token = [...tokens.values()].find(({ group }) => group.contains(event.target));
    fingers.set(event.pointerId, event);
    press = fingers.size === 1 ? { event, token, drags: token && hands.mayDrag?.(token.name) } : null;
    sheet.setPointerCapture(event.pointerId);
  });
  sheet.addEventListener("pointermove", (event) => {
    const last = fingers.get(event.pointerId);
    if (!last) return hands.hover?.(cellOf(event));
    if (press && !(press.moved ||= apart(press.event, event) > DRAG_PIXELS)) return;
    const other = [...fingers.values()].find((finger) => finger !== last);
    fingers.set(event.pointerId, event);
    if (other) {
      camera.zoom(apart(other, event) / (apart(other, last) || 1), camera.pointAt(other));
    } else if (press?.drags) {
      const cell = cellOf(event, press.token.look.span);
      put(press.token, cell);
      hands.drag(press.token.name, cell);
    } else camera.pan(last.clientX - event.clientX, last.clientY - event.clientY);
  });
  function release(event) {
    fingers.delete(event.pointerId);
    const { token, moved, drags } = press ?? { moved: true };
    press = null;
    if (drags) put(token, token.look.at);
    if (event.type === "pointercancel") return;
    if (moved && drags) hands.drop(token.name, cellOf(event, token.look.span));
    else if (!moved && !hands.point?.(cellOf(event)) && token) hands.pick?.(token.name);
  }
  sheet.addEventListener("pointerup", release);
  sheet.addEventListener("pointercancel", release);

  return {
    overlay,
    // `trails` pairs a creature with the look that it had before; `bounds` holds the view still.
    draw(board, { picked = [], trails = [], bounds } = {}) {
      const { cast, acting, blows } = board;
      if (hexes !== board.hexes) pattern.replaceChildren(gridPattern(hexes = board.hexes));
      const placed = cast.filter(({ look }) => look?.at);
      const names = new Set(placed.map(({ name }) => name));
      for (const [name, { group }] of tokens) if (!names.has(name)) tokens.delete(name), group.remove();
      for (const one of placed) drawToken(one, one === cast[acting], picked.includes(one.name));
      const struck = blows.filter(([from, to]) => cast[from].look?.at && cast[to].look?.at);
      patch(
        lines,
        ...trails.map(([id, was]) => line(was, cast[id].look, "trail")),
        ...struck.map(([from, to, hit]) => line(cast[from].look, cast[to].look, hit ? "hit" : "miss")),
      );
      const busy = boundsOf([acting, ...struck.map(([, to]) => to)].map((id) => cast[id]?.look), hexes);
      camera.follow(
        bounds ?? boundsOf(placed.map(({ look }) => look), hexes) ?? { x: 0, y: 0, width: 12, height: 8 },
        busy,
      );
    },
  };
}
