// Putting one move together: its targets, its terms and the table's dice.

import { h, redraw } from "../parts/dom.js";
import { classesOf } from "../parts/order.js";
import { isAimed } from "./areas.js";
import { button, choice, field, form, outcomeBox, tick, valuesOf } from "./controls.js";
import { cover } from "./grid.js";
import { lineOf, option, plain } from "./server.js";
import { change, creature, give, has, table } from "./table.js";

export const COVERS = ["none", "half", "three-quarters", "total"];
const ROLLS_A_D20 = ["attack", "react", "grapple", "shove", "escape"];

// Adds a name to those picked, or takes it out. A move with darts or rays may name one again.
export function pick(name) {
  const { picked, draft } = table;
  const most = draft?.targets || Infinity;
  const again = draft?.repeats && picked.length < most;
  if (draft?.cell) draft.cell = null;
  const rest = picked.filter((one) => one !== name);
  change({ picked: picked.includes(name) && !again ? rest : [...picked, name].slice(-most) });
}

export function begin(move, actor) {
  const placed = Boolean(creature(actor).look.at);
  const points = placed && (move.words[0] === "move" || Boolean(move.area));
  const others = table.picked.filter((name) => name !== actor);
  change({ draft: { ...move, actor, points }, picked: move.targets ? others.slice(-move.targets) : [] });
}

export const cancel = () => change({ draft: null, picked: [] });

function wordsOf(draft, values) {
  const { words, options = [], target_option: targetOption, area } = draft;
  const names = draft.targets && !values.cell ? table.picked.join(",") : "";
  const faces = Object.keys(values).filter((name) => /^d\d+$/.test(name));
  const where = area ? (isAimed(area) ? "toward" : "center") : "to";
  return [
    words.map(plain),
    targetOption ? option(targetOption, names) : plain(names),
    options,
    option(where, values.cell?.replaceAll(" ", "")),
    ["distance", "leaving", "slot", "choose", "amount", "cover", "use"].map((name) => option(name, values[name])),
    values.edge,
    values.all && "--all",
    faces.map((die) => option(die, values[die].split(/\D+/).filter(Boolean).join(","))),
  ];
}

function termsOf(draft) {
  const [verb] = draft.words;
  const { referee, system } = table.now;
  const others = table.board.cast.filter(({ name, look }) => name !== draft.actor && look.seated);
  const strikes = ["attack", "react"].includes(verb);
  return [
    draft.points && field(draft.area ? "Aim at" : "To", "cell", { placeholder: "x,y", size: 6 }),
    verb === "move" && !draft.points && [
      field(`Distance (${system.unit})`, "distance", { inputmode: "numeric", required: true, size: 6 }),
      has("--leaving") && choice("Leaving", "leaving", [["", "nobody"], ...others.map(({ name }) => name)]),
    ],
    draft.slots?.length > 1 && choice("Slot", "slot", [["", "lowest"], ...draft.slots]),
    draft.choices?.length > 0 && choice("Choose", "choose", draft.choices),
    draft.amount && field("Amount", "amount", { inputmode: "numeric", size: 4 }),
    draft.uses?.length > 0 && choice("Add", "use", [["", "nothing"], ...draft.uses]),
    ROLLS_A_D20.includes(verb)
      && choice("Roll", "edge", [["", "normal"], ["--adv", "advantage"], ["--dis", "disadvantage"]]),
    referee && strikes && has("--cover") && choice("Cover", "cover", [["", "as it is"], ...COVERS]),
    draft.several && tick("All attacks", "all"),
  ];
}

const faceField = (sides) => (
  field(`d${sides}`, `d${sides}`, { inputmode: "decimal", size: 5, placeholder: "auto" })
);

function targetChips(draft) {
  const side = creature(draft.actor).look.side;
  const rank = ({ look }) => Number((look.side === side) !== Boolean(draft.helps));
  const able = table.board.cast.filter(({ name, look }) => (
    draft.helps || (look.band !== "dead" && name !== draft.actor)
  ));
  return able.sort((a, b) => rank(a) - rank(b)).map(({ name, shown, look }) => {
    const count = table.picked.filter((one) => one === name).length;
    return button(
      [shown, count > 1 && ` ×${count}`, h("span.small.quiet", ` ${look.figure}`)],
      () => pick(name),
      { kind: ["target", ...classesOf(look)].join("."), "aria-pressed": count > 0, "data-key": name },
    );
  });
}

// Gives the form, and a function that brings it up to date without touching what has been typed.
export function composer(draft) {
  const sizes = [...`${ROLLS_A_D20.includes(draft.words[0]) ? "d20" : ""} ${draft.dice ?? ""}`.matchAll(/d(\d+)/g)];
  const dice = h("div.fields", [...new Set(sizes.map(([, sides]) => sides))].map(faceField));
  const [chips, line, box] = [h("div.buttons", { role: "group", "aria-label": "Targets" }), h("code.quiet"), outcomeBox()];
  const go = h("button.primary", { attack: "Attack", react: "Strike", cast: "Cast", move: "Move" }[draft.words[0]] ?? "Do it");

  async function submit(values) {
    if (await give(wordsOf(draft, values), { box })) return cancel();
    const [, missing] = box.textContent.match(/needs a d(\d+) /) ?? [];
    if (missing && !made.elements[`d${missing}`]) dice.append(faceField(missing));
    made.elements[`d${missing}`]?.focus();
  }

  const made = form(
    submit,
    h("p", h("b", draft.name), " ", h("span.quiet", draft.note)),
    chips,
    h("div.fields", termsOf(draft), h("fieldset", h("legend", "Dice rolled at the table"), dice)),
    box,
    h("div.buttons.ending", line, button("Cancel", cancel), go),
  );
  made.className = "composer";

  function refresh() {
    const { cell } = made.elements;
    if (cell && document.activeElement !== cell) cell.value = draft.cell ?? "";
    const aimed = draft.area && draft.cell && cover(draft, draft.cell).words;
    redraw(chips, aimed ? h("p", `${aimed}.`) : draft.targets ? targetChips(draft) : []);
    line.textContent = table.now.referee ? lineOf(wordsOf(draft, valuesOf(made))) : "";
  }
  made.addEventListener("input", ({ target }) => {
    if (target.name !== "cell") return refresh();
    draft.cell = target.value.match(/^(-?\d+), ?(-?\d+)$/)?.slice(1).map(Number);
    change();
  });
  return { made, refresh };
}
