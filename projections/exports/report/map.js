// The grid, with a token for each creature. One unit is one cell.

const ROW = data.hexes ? Math.sqrt(3) / 2 : 1;
// A fight that ranges farther than this is framed anew at each action.
const WIDEST = 30;
const MOST_CELLS = 120;

function centre([x, y], span = 1) {
  const [column, row] = [x + (span - 1) / 2, y + (span - 1) / 2];
  return [data.hexes ? column + row / 2 : column, row * ROW];
}

function boundsOf(looks) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const look of looks) {
    if (!look?.at) continue;
    const [x, y] = centre(look.at, look.span);
    const reach = look.span / 2 + 0.6;
    [left, top] = [Math.min(left, x - reach), Math.min(top, y - reach)];
    [right, bottom] = [Math.max(right, x + reach), Math.max(bottom, y + reach)];
  }
  if (left === Infinity) return null;
  const [width, height] = [Math.max(right - left, 9), Math.max(bottom - top, 5)];
  return { x: (left + right - width) / 2, y: (top + bottom - height) / 2, width, height };
}

function gridPattern() {
  const side = 1 / Math.sqrt(3);
  const [height, d] = data.hexes
    ? [3 * side, `M0 ${side / 2}L.5 0 1 ${side / 2}v${side}l-.5 ${side / 2}v${side}`
      + `m0 ${-side}L0 ${1.5 * side}v${-side}`]
    : [1, "M0 0H1V1H0z"];
  const origin = { x: -0.5, y: data.hexes ? -side : -0.5 };
  return shape(
    "pattern",
    { id: "grid", patternUnits: "userSpaceOnUse", width: 1, height, ...origin },
    shape("path", { d }),
  );
}

// "G2" for Goblin2, and "Mi" for Mira.
function initials(name) {
  const letters = [...name].filter((letter) => /[\p{L}\p{Extended_Pictographic}]/u.test(letter));
  const number = name.match(/\d{1,3}$/)?.[0];
  return (number ? (letters[0] ?? "") + number : letters.slice(0, 2).join("")) || "?";
}

function makeToken(creature) {
  const health = shape("circle", { class: "health", r: 46, pathLength: 100 });
  const group = shape(
    "g",
    {},
    shape("title", {}, creature.name),
    shape("circle", { class: "halo", r: 60 }),
    shape("circle", { class: "body", r: 38 }),
    health,
    shape("text", { y: 11 }, initials(creature.name)),
  );
  return { group, health };
}

function blowLine(from, to, landed) {
  const [[x1, y1], [x2, y2]] = [centre(from.at, from.span), centre(to.at, to.span)];
  return shape("line", { x1, y1, x2, y2, class: landed ? "hit" : "miss" });
}

function makeMap() {
  const whole = boundsOf(cast.flatMap((creature) => creature.looks.map(([, look]) => look)));
  byId("map-card").hidden = !whole;
  byId("table").classList.toggle("mapless", !whole);
  if (!whole) return () => {};
  const fixed = Math.max(whole.width, whole.height) <= WIDEST;
  const [map, ground, lines] = [byId("map"), shape("rect", { fill: "url(#grid)" }), shape("g", {})];
  const [fallen, standing] = [shape("g", {}), shape("g", {})];
  const tokens = cast.map(makeToken);
  map.append(gridPattern(), ground, lines, fallen, standing);

  return (index, looks) => {
    const { x, y, width, height } = (!fixed && boundsOf(looks)) || whole;
    const extent = Math.max(width, height);
    map.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    const beyond = { x: x - 2 * extent, y: y - 2 * extent, width: 5 * extent, height: 5 * extent };
    for (const [name, value] of Object.entries(beyond)) ground.setAttribute(name, value);
    ground.style.display = extent > MOST_CELLS ? "none" : "";
    lines.replaceChildren();
    looks.forEach((look, id) => {
      const { group, health } = tokens[id];
      if (!look?.at) return group.remove();
      const [left, top] = centre(look.at, look.span);
      const size = Math.max(look.span, extent / WIDEST) / 105;
      const acting = frames[index].acting === id ? " acting" : "";
      const layer = look.band === "dead" ? fallen : standing;
      if (group.parentNode !== layer) layer.append(group);
      group.setAttribute("class", `token ${sideClass(look)} ${look.band}${acting}`);
      group.style.transform = `translate(${left}px, ${top}px) scale(${size})`;
      health.setAttribute("stroke-dasharray", `${look.fill} 100`);
      const was = valueAt(cast[id].looks, index - 1);
      if (was?.at && String(was.at) !== String(look.at)) {
        const [x1, y1] = centre(was.at, was.span);
        lines.append(shape("line", { x1, y1, x2: left, y2: top, class: "trail" }));
      }
    });
    for (const [from, to, landed] of frames[index].blows) {
      if (looks[from]?.at && looks[to]?.at) lines.append(blowLine(looks[from], looks[to], landed));
    }
  };
}
