// Hit points over time: a strip for each creature, all on one axis of actions.

import { everyone, frames, roundStarts } from "./frames.js";
import { byId, h, svg } from "./parts/dom.js";
import { classesOf } from "./parts/order.js";

const MOST_ROUND_MARKS = 8;
// Changes closer together than a part in this many are drawn as one.
const COLUMNS = 1000;

const percentAt = (index) => `${(100 * index) / frames.length}%`;

function stripOf({ name, looks }) {
  const columnOf = (frame) => Math.round((frame / frames.length) * COLUMNS);
  const fills = new Map(looks.map(([frame, look]) => [columnOf(frame), look?.fill ?? 0]));
  const steps = [...fills].map(([column, fill]) => `H${column}V${100 - fill}`).join("");
  const falls = looks.filter(([, look], place) => look?.fate && look.fate !== looks[place - 1][1]?.fate);
  const fall = ([frame, { fate, band }]) => (
    h("span.fall", { title: `${name} ${fate}`, style: { left: percentAt(frame) } }, band === "dead" ? "†" : "↓")
  );
  const drawing = { viewBox: `0 0 ${COLUMNS} 100`, preserveAspectRatio: "none" };
  return h(
    ["div.strip", ...classesOf({ ...looks[0][1], band: "unhurt" })].join("."),
    svg("svg", drawing, svg("path", { d: `M0 100${steps}H${COLUMNS}V100z` })),
    falls.map(fall),
  );
}

export function makeChart(seek) {
  const every = Math.ceil(roundStarts.length / MOST_ROUND_MARKS);
  const marks = roundStarts.filter((_, place) => place % every === 0).map((index) => (
    h("span.mark", { style: { left: percentAt(index) } }, `R${frames[index].round}`)
  ));
  const cursor = h("span.cursor");
  const rows = everyone.map((one) => [h("span", one.name), stripOf(one), h("span")]);
  const column = (place) => rows.map((row) => row[place]);
  const plot = h("div.plot", column(1), marks, cursor);
  byId("chart").append(h("div.names", column(0)), plot, h("div.figures.quiet", column(2)));

  function point(event) {
    const { left, width } = plot.getBoundingClientRect();
    seek(Math.floor(((event.clientX - left) / width) * frames.length));
  }
  plot.addEventListener("click", point);
  plot.addEventListener("pointermove", (event) => event.buttons && point(event));

  // A creature has no strip until it has come in, or been revealed.
  return (index, { cast }) => {
    cursor.style.left = percentAt(index + 0.5);
    cast.forEach(({ look }, id) => {
      const [name, , figure] = rows[id];
      for (const part of rows[id]) part.hidden = everyone[id].looks[0][0] > index;
      name.textContent = name.hidden ? "" : everyone[id].name;
      figure.textContent = figure.title = look?.fate.replace(/ \(action.*/, "").replace(" in round ", " R") || look?.figure || "";
    });
    byId("chart-card").hidden = rows.every(([name]) => name.hidden);
  };
}
