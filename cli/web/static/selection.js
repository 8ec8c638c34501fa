// What the referee does to whoever is selected, and the map's tools that select and place.

import { byId, h, redraw } from "../parts/dom.js";
import { isAimed } from "./areas.js";
import { button, choice, field, show, valuesOf } from "./controls.js";
import { cover } from "./grid.js";
import { option, plain } from "./server.js";
import { attempt, change, creature, give, onChange, record, table } from "./table.js";

const ABILITIES = ["str", "dex", "con", "int", "wis", "cha"];
const FILE_DEPTH = 6;

const forEach = (lines) => attempt(async () => {
  for (const words of lines) await record(words);
});

export function startSelection(actAs) {
  const made = byId("selection");
  const [title, conditions, borne] = [h("p"), h("datalist", { id: "conditions" }), h("div.buttons")];
  const names = () => plain(table.picked.join(","));
  const needs = (name) => made.elements[name].value.trim() || void made.elements[name].focus();

  async function apply(name, wordsFor) {
    const value = needs(name);
    if (value && await give(wordsFor(plain(value), valuesOf(made)))) made.reset();
  }
  const damage = () => apply("amount", (amount, { save, dc }) => (
    ["damage", names(), amount, dc && [option("save", save), option("dc", dc), "--half"]]
  ));
  const afflict = () => apply("condition", (what, { rounds }) => ["effect", names(), what, option("rounds", rounds)]);
  const each = (wordsFor) => () => forEach(table.picked.map((name) => wordsFor(plain(name), name)));
  const isSecret = (name) => table.now.combatants.find((one) => one.name === name).secret;
  const acts = button("Actions", () => actAs(table.picked[0]));
  const hide = button("", each((name) => ["set", name, table.picked.every(isSecret) ? "--no-secret" : "--secret"]));

  made.append(
    h("div.heading", title, button("×", () => change({ picked: [] }), { kind: "close", "aria-label": "Select nobody" })),
    h(
      "div.fields",
      field("Amount", "amount", { wide: true, placeholder: "7, or 8d6 fire" }),
      choice("Half on", "save", [["", "save"], ...ABILITIES]),
      field("DC", "dc", { size: 2, inputmode: "numeric" }),
    ),
    h(
      "div.buttons",
      h("button.harm", "Damage"),
      button("Heal", () => apply("amount", (amount) => ["heal", names(), amount]), { kind: "mend" }),
      button("Temp HP", () => apply("amount", (amount) => ["heal", names(), amount, "--temp"])),
    ),
    h(
      "div.fields",
      field("Condition", "condition", { wide: true, list: "conditions" }),
      field("Rounds", "rounds", { size: 2, inputmode: "numeric" }),
      button("Give", afflict),
      conditions,
    ),
    borne,
    h("div.buttons.small", acts, hide, button("Remove", each((name) => ["remove", name]))),
  );
  made.addEventListener("submit", (event) => {
    event.preventDefault();
    (["condition", "rounds"].includes(document.activeElement.name) ? afflict : damage)();
  });

  onChange(({ now, picked, draft, past }) => {
    show(made, picked.length > 0 && !draft?.command && past === null);
    if (made.hidden) return;
    const chosen = now.combatants.filter(({ name }) => picked.includes(name));
    redraw(title, h("b", picked.join(", ")));
    redraw(conditions, now.system.conditions.map((value) => h("option", { value })));
    redraw(borne, [...new Set(chosen.flatMap((one) => one.conditions))].map((what) => {
      const bearers = chosen.filter((one) => one.conditions.includes(what)).map(({ name }) => name);
      const clear = () => give(["clear", plain(bearers.join(",")), plain(what)]);
      return button(`${what} ×`, clear, { kind: "small", "aria-label": `End ${what}`, "data-key": what });
    }));
    acts.hidden = picked.length > 1;
    hide.textContent = picked.every(isSecret) ? "Reveal" : "Make secret";
  });
}

// The party in files on the left, and the others facing it, clear of whoever stands there already.
function lineUp() {
  const cast = table.board.cast;
  const edges = cast.flatMap(({ look }) => (look.at ? [look.at[1] + look.span] : []));
  const top = edges.length ? Math.max(...edges) : 0;
  const files = [{ x: 0, y: top, way: -1, width: 1 }, { x: FILE_DEPTH, y: top, way: 1, width: 1 }];
  return forEach(cast.filter(({ look }) => !look.at).map(({ name, look }) => {
    const file = files[Math.min(look.side, 1)];
    if (file.y >= top + FILE_DEPTH) Object.assign(file, { x: file.x + file.way * file.width, y: top, width: 1 });
    const at = [file.way < 0 ? file.x - look.span + 1 : file.x, file.y];
    Object.assign(file, { y: file.y + look.span, width: Math.max(file.width, look.span) });
    return ["set", plain(name), option("at", String(at))];
  }));
}

export function startMapTools() {
  const shapes = [["", "none"], "sphere", "cube", "cone", "line"];
  const [shape, size] = [choice("Template", "shape", shapes), field("Size", "size", { size: 2, inputmode: "numeric" })];
  const place = button("Put everyone on the grid", lineUp);

  function lay() {
    size.lastChild.value ||= 4 * table.now.system.cell;
    const area = { shape: shape.lastChild.value, size: Number(size.lastChild.value) / table.now.system.cell || 0 };
    const actor = table.picked.length === 1 ? table.picked[0] : table.now.turn ?? table.board.cast[0].name;
    const draft = { actor, area, points: !isAimed(area) || Boolean(creature(actor).look.at) };
    draft.onPoint = (cell) => change({ draft: Object.assign(draft, { cell }), picked: cover(draft, cell).caught });
    change({ draft: area.shape ? draft : null });
  }
  byId("map-tools").append(place, h("div.fields", { oninput: lay }, shape, size));
  onChange(({ board, draft, past }) => {
    show(place, past === null && board.cast.some(({ look }) => !look.at));
    if (!draft?.onPoint && shape.lastChild.value) shape.lastChild.value = "";
    show(size, draft?.onPoint);
  });
}
