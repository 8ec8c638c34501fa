// The sentence, the order and the lines of the log around them.

const LOG_LINES = 7;

function drawSentence(index) {
  const { round, acting, text, why, amended } = frames[index];
  const turn = acting === null ? "" : ` · ${cast[acting].name}’s turn`;
  byId("moment").textContent = round ? `Round ${round}${turn}` : "Before the start";
  byId("sentence").textContent = text;
  byId("amended").hidden = !amended;
  byId("why").textContent = why;
}

function creatureRow(id, look, acting, mayReact) {
  const fill = element("span", "");
  fill.style.width = `${look.fill}%`;
  const tags = [...look.remarks, ...(mayReact ? ["may react"] : [])];
  const row = element(
    "li",
    `${sideClass(look)} ${look.band}${look.veiled ? " veiled" : ""}`,
    element("span", "initiative quiet", look.initiative ?? ""),
    element("span", "name", cast[id].name),
    element("span", "ac quiet", look.ac === null ? "" : `AC ${look.ac}`),
    element("span", "bar", fill),
    element("span", "figure", look.figure),
    element("span", "tags", ...tags.map((tag) => element("span", "tag", tag))),
  );
  if (acting) row.setAttribute("aria-current", "true");
  return row;
}

function drawOrder(index, looks) {
  const { acting, slot, waiting } = frames[index];
  const slots = valueAt(data.orders, index) ?? [];
  const seated = new Set(slots.filter((id) => looks[id]?.seated));
  const row = (id, current) => creatureRow(id, looks[id], current, waiting.includes(id));
  const rows = [
    ...slots.map((id, place) => seated.has(id) && row(id, place === slot && id === acting)),
    ...cast.map(({ id }) => looks[id] && !seated.has(id) && row(id, id === acting)),
  ].filter(Boolean);
  const order = byId("order");
  order.replaceChildren(...(rows.length ? rows : [element("p", "quiet", "Nobody yet.")]));
  const turn = order.querySelector("[aria-current]");
  if (turn) order.scrollTop = turn.offsetTop - order.clientHeight / 2;
}

function drawLog(index) {
  const first = Math.max(Math.min(index - (LOG_LINES >> 1), frames.length - LOG_LINES), 0);
  byId("log").replaceChildren(...frames.slice(first, first + LOG_LINES).map((frame, place) => {
    const number = element("a", "number", frame.action);
    number.href = `#${frame.action}`;
    const line = element("li", first + place > index ? "quiet" : "", number);
    line.append(element("span", "", frame.text));
    if (first + place === index) line.setAttribute("aria-current", "true");
    return line;
  }));
}
