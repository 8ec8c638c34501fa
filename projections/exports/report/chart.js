// Hit points over time: a strip for each creature, all on one axis of actions.

const MOST_ROUND_MARKS = 8;
// Changes closer together than a part in this many are drawn as one.
const COLUMNS = 1000;

function stripOf(creature) {
  const columnOf = (frame) => Math.round((frame / frames.length) * COLUMNS);
  const fills = new Map(creature.looks.map(([frame, look]) => [columnOf(frame), look?.fill ?? 0]));
  const steps = [...fills].map(([column, fill]) => `H${column}V${100 - fill}`).join("");
  const first = creature.looks[0][1];
  return shape(
    "svg",
    {
      viewBox: `0 0 ${COLUMNS} 100`,
      preserveAspectRatio: "none",
      class: sideClass(first) + (first.veiled ? " veiled" : ""),
    },
    shape("path", { d: `M0 100${steps}H${COLUMNS}V100z` }),
  );
}

function makeChart(seek) {
  byId("chart-card").hidden = !cast.length;
  const percent = (index) => `${(100 * index) / frames.length}%`;
  const every = Math.ceil(roundStarts.length / MOST_ROUND_MARKS);
  const marks = roundStarts.filter((_, place) => place % every === 0).map((index) => {
    const mark = element("span", "mark", `R${frames[index].round}`);
    mark.style.left = percent(index);
    return mark;
  });
  const cursor = element("span", "cursor");
  const plot = element("div", "plot", ...cast.map(stripOf), ...marks, cursor);
  const figures = cast.map(() => element("span", ""));
  byId("chart").append(
    element("div", "names", ...cast.map((creature) => element("span", "", creature.name))),
    plot,
    element("div", "figures quiet", ...figures),
  );

  function point(event) {
    const { left, width } = plot.getBoundingClientRect();
    seek(Math.floor(((event.clientX - left) / width) * frames.length));
  }
  plot.addEventListener("click", point);
  plot.addEventListener("pointermove", (event) => event.buttons && point(event));

  return (index, looks) => {
    cursor.style.left = percent(index + 0.5);
    looks.forEach((look, id) => {
      figures[id].textContent = look?.figure ?? "";
    });
  };
}
