// Putting one move together: its targets, its terms and the table's dice.

import { h, patch } from "../parts/dom.js";
import { classesOf } from "../parts/order.js";
import { inCells } from "./areas.js";
import { oddsRows } from "./chances.js";
import { button, choice, field, form, outcomeBox, tick, valuesOf } from "./controls.js";
import { cover, gap, lengthOf } from "./grid.js";
import { leftOver, spoken } from "./moves.js";
import { lineOf, option, plain } from "./server.js";
import { ask, change, creature, give, has, table } from "./table.js";

export const COVERS = ["none", "half", "three-quarters", "total"];
const ROLLS_A_D20 = ["attack", "react", "grapple", "shove", "escape"];
const VALUED = ["distance", "leaving", "slot", "choose", "amount", "cover"];
const DICE = ["4", "6", "8", "10", "12", "20"];
const ODDS_MILLISECONDS = 200;

// Each creature's last target, which its next attack starts with.
const quarry = new Map();

// Adds a name to those picked, or takes it out. A move with darts or rays may name one again.
export function pick(name) {
  const { picked, draft } = table;
  const most = draft?.targets || Infinity;
  const again = draft?.rays && picked.length < most;
  if (draft?.cell) Object.assign(draft, { cell: null, anchor: null });
  const leaves = picked.includes(name) && !again && most > 1;
  change({ picked: leaves ? picked.filter((one) => one !== name) : [...picked, name].slice(-most) });
}

export function begin(move, actor) {
  const points = Boolean(creature(actor).look.at) && (move.verb === "move" || Boolean(move.aim));
  const area = move.aim && move.area && inCells(move.area, table.now.system.cell, move.aim !== "center");
  const targets = move.targets === null ? Infinity : move.targets;
  let picked = table.picked.filter((name) => name !== actor);
  if (!picked.length && move.harmful && targets === 1 && creature(quarry.get(actor))?.look.seated) picked = [quarry.get(actor)];
  change({ draft: { ...move, actor, points, area, targets }, picked: targets ? picked.slice(-targets) : [] });
}

export const cancel = () => change({ draft: null, picked: [] });

function lineFor(draft, values, withFaces = true) {
  const names = draft.targets && !values.cell ? table.picked.join(",") : "";
  const named = (pattern) => Object.keys(values).filter((name) => pattern.test(name) && values[name]);
  return `${draft.command} ${lineOf([
    draft.verb === "act" && draft.kind === "simple" ? option("target", names) : plain(names),
    option("center", values.anchor?.replaceAll(" ", "")),
    option(draft.aim === "both" ? "toward" : draft.aim ?? "to", values.cell?.replaceAll(" ", "")),
    VALUED.map((name) => option(name, values[name])),
    values.edge,
    named(/^--/).map((name) => (values[name] === "on" ? name : `${name}=${values[name]}`)),
    withFaces && named(/^d\d+$/).map((die) => option("face", `${die}=${values[die].match(/\d+/g) ?? values[die]}`)),
  ])}`.trim();
}

function termsOf(draft) {
  const { verb } = draft;
  const { referee, system } = table.now;
  const others = table.board.cast.filter(({ name, look }) => name !== draft.actor && look.seated);
  const strikes = ["attack", "react"].includes(verb);
  const edged = ROLLS_A_D20.includes(verb) || (referee && draft.harmful);
  return [
    draft.points && draft.aim === "both" && field("From", "anchor", { placeholder: "x,y", size: 6 }),
    draft.points && field(draft.area && draft.aim !== "both" ? "Aim at" : "To", "cell", { placeholder: "x,y", size: 6 }),
    verb === "move" && !draft.points && [
      field(`Distance (${system.unit})`, "distance", { inputmode: "numeric", required: true, size: 6 }),
      has("--leaving") && choice("Leaving", "leaving", [["", "nobody"], ...others.map(({ name }) => name)]),
    ],
    draft.slots?.length > 1 && choice("Slot", "slot", [["", `level ${draft.slots[0]}`], ...draft.slots.slice(1).map((n) => [n, `level ${n}`])]),
    draft.choices?.length > 0 && choice("Choose", "choose", draft.choices),
    draft.takes_form && field("Form", "choose", { placeholder: "wolf", required: true, size: 12 }),
    draft.takes_amount && field("Amount", "amount", { inputmode: "numeric", size: 4 }),
    edged && choice("Roll", "edge", [["", "normal"], ["--adv", "advantage"], ["--dis", "disadvantage"]]),
    referee && strikes && has("--cover") && choice("Cover", "cover", [["", "as it is"], ...COVERS]),
  ];
}

const faceField = (sides) => field(`d${sides}`, `d${sides}`, { inputmode: "decimal", size: 5, placeholder: "auto" });
const faceFields = (title, sizes) => h("fieldset", h("legend", title), h("div.fields", sizes.map(faceField)));

// The sizes that it surely rolls now: not a bonus that it gives for later, such as bless's.
function diceOf(draft) {
  const d20 = ROLLS_A_D20.includes(draft.verb) || (draft.harmful && (table.now.referee || /attack|to hit/i.test(draft.text)));
  const text = `${d20 ? "d20" : ""} ${draft.text?.replace(/[+-]\d*d\d+ to (?!hit)/g, "")} ${draft.dice}`;
  return [...new Set([...text.matchAll(/(?<![a-z])d(\d+)/g)].map(([, sides]) => sides))];
}

// The rule system's own, such as `two-handed` or `sprint`, and the dice that something else adds.
function moreOptions({ verb }, sizes) {
  const fields = (table.now.system.options[verb] ?? []).map(({ name, help, flag }) => (
    flag ? tick(spoken(name), `--${name}`, { title: help }) : field(spoken(name), `--${name}`, { title: help, size: 9 })
  ));
  return (fields.length > 0 || sizes.length > 0) && h(
    "details",
    h("summary", "More options"),
    h("div.fields", fields, sizes.length > 0 && faceFields("Other dice", DICE.filter((sides) => !sizes.includes(sides)))),
  );
}

// The likely side first, and on a grid the nearest of it.
function targetChips(draft) {
  const own = creature(draft.actor).look;
  const away = ({ look }) => (own.at && look.at ? gap(own, look) : 0);
  const rank = ({ look }) => Number((look.side === own.side) === Boolean(draft.harmful));
  const able = table.board.cast.filter(({ name, look }) => !draft.harmful || (look.band !== "dead" && name !== draft.actor));
  return able.sort((a, b) => rank(a) - rank(b) || away(a) - away(b)).map(({ name, shown, look }) => {
    const brief = away({ look }) && draft.harmful ? lengthOf(away({ look })) : look.figure;
    const count = table.picked.filter((one) => one === name).length;
    return button(
      [shown, count > 1 && ` ×${count}`, h("span.small.quiet", ` ${brief}`)],
      () => pick(name),
      { kind: ["target", ...classesOf(look)].join("."), "aria-pressed": count > 0, "data-key": name },
    );
  });
}

// Gives the form, and a function that brings it up to date without touching what has been typed.
export function composer(draft) {
  const sizes = diceOf(draft);
  const [chips, odds, box] = [h("div.buttons", { role: "group", "aria-label": "Targets" }), h("p.odds.small.quiet"), outcomeBox()];
  const go = h("button.primary", { attack: "Attack", react: "Strike", cast: "Cast", move: "Move" }[draft.verb] ?? "Do it");

  function done() {
    if (draft.harmful && table.picked.length === 1) quarry.set(draft.actor, table.picked[0]);
    cancel();
  }
  const made = form(
    (values) => give(lineFor(draft, values), { box, then: done }),
    h("details.about", h("summary", h("b.named", spoken(draft.name)), " ", draft.text, leftOver(draft.left))),
    draft.why_not && h("p.answered", draft.why_not),
    chips,
    moreOptions(draft, sizes),
    h(
      "div.foot",
      box,
      h("div.fields", termsOf(draft), faceFields("Dice rolled at the table", sizes)),
      h("div.buttons.ending", odds, button("Cancel", cancel), go),
    ),
  );
  made.className = "composer";

  let [weighed, timer] = [null, null];
  function weigh(line) {
    if (line === weighed || !table.now.referee || !draft.harmful) return;
    [weighed, odds.textContent] = [line, ""];
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const aimed = made.isConnected && (table.picked.length > 0 || draft.cell);
      const found = aimed && await ask(`odds ${line}`).catch(() => null);
      if (found && line === weighed) odds.textContent = oddsRows(found);
    }, ODDS_MILLISECONDS);
  }

  function refresh() {
    const { cell, anchor, slot } = made.elements;
    for (const place of [cell, anchor]) {
      if (place && (document.activeElement !== place || draft[place.name])) place.value = draft[place.name] ?? "";
    }
    draft.targets = draft.targets_by_slot?.[slot?.value || draft.slots[0]] ?? draft.targets;
    const aimed = draft.area && draft.cell && cover(draft, draft.cell).words;
    const count = draft.targets > 1 && draft.targets < Infinity && h("span.small.quiet", `${table.picked.length} of ${draft.targets}`);
    patch(chips, aimed ? h("p", `${aimed}.`) : draft.targets ? [targetChips(draft), count] : []);
    weigh(lineFor(draft, valuesOf(made), false));
  }
  made.addEventListener("input", ({ target }) => {
    if (!["cell", "anchor"].includes(target.name)) return refresh();
    draft[target.name] = target.value.match(/^(-?\d+), ?(-?\d+)$/)?.slice(1).map(Number);
    change();
  });
  const needsMore = () => (draft.targets && !table.picked.length) || draft.verb === "move";
  // A field in focus would bring up a phone's keyboard, over the map.
  const first = () => made.querySelector(matchMedia("(pointer: coarse)").matches ? "button" : "button, .foot input");
  const focus = () => (needsMore() ? first() : go).focus({ preventScroll: true });
  return { made, refresh, focus };
}
