// The buttons of a sheet. A move is one of its actions, or one that every creature has.

import { h } from "../parts/dom.js";
import { begin } from "./composer.js";
import { button } from "./controls.js";
import { lineOf, plain } from "./server.js";
import { change, table } from "./table.js";

const EVERYDAY = ["move", "dash", "dodge", "disengage", "parry", "cast", "escape"];
const MOST_SPELLS = 14;
const GROUPS = { weapon: "Attacks", multiattack: "Attacks", spell: "Spells", lasting: "Going on", simple: "Other" };
const LEVELS = ["Cantrips", "1st", "2nd", "3rd", "4th", "5th", "6th", "7th", "8th", "9th"];

export const spoken = (name) => name.replaceAll("-", " ");

export const weaponDice = (actions) => actions.filter(({ kind }) => kind === "weapon").map(({ text }) => text).join();

export function plainMove(verb, actor, more = {}) {
  return { name: verb, verb, kind: "simple", command: lineOf([verb, plain(actor)]), ready: true, targets: 0, ...more };
}

function everyones({ name, conditions, actions }) {
  const ready = table.now.turn === name;
  const holds = ["grapple", "shove", ...(conditions.includes("grappled") ? ["escape"] : [])];
  const steps = actions.some((one) => one.name === "move") ? [] : [plainMove("move", name, { ready })];
  return [...steps, ...holds.filter((verb) => table.now.system.verbs.includes(verb)).map((verb) => (
    plainMove(verb, name, { ready, harmful: true, targets: Number(verb !== "escape") })
  ))];
}

export function pips(left, most) {
  const words = { role: "img", "aria-label": `${left} of ${most} left` };
  if (most > 6) return h("span.small.quiet", `${left}/${most}`);
  return h("span.pips", words, Array.from({ length: most }, (_, n) => h(n < left ? "i.full" : "i")));
}

export function moveButton(move, actor, uses = []) {
  const pool = uses.find(({ name }) => name === move.pool);
  const figures = move.kind === "weapon" && move.text.match(/^(?:(\S+) to hit)?.*?(\d*d\d+(?:[+-]\d+)?)(?!\S* to hit)/)?.slice(1);
  const brief = figures ? figures.filter(Boolean).join(" · ") : ["bonus", "reaction"].includes(move.cost) && move.cost;
  return button(
    [h("span", spoken(move.name)), brief && h("span.small.quiet", brief), pool && pips(pool.left, pool.most)],
    () => begin(move, actor),
    { kind: move.ready ? "move" : "move.spent", title: move.why_not ?? move.text, "data-key": `${actor} ${move.kind} ${move.name}` },
  );
}

export const group = (title, content, beside) => h(
  "div.group", { role: "group", "aria-label": title }, h("h3", title, beside), h("div.buttons", content),
);

// The groups whose "more" has been pressed.
const opened = new Set();

export function moveButtons(sheet) {
  const { name, slots, uses, actions } = sheet;
  const all = [...everyones(sheet), ...actions].map((move) => (
    move.kind === "multiattack" ? { ...move, dice: weaponDice(actions) } : move
  ));
  const buttons = (moves) => moves.map((move) => moveButton(move, name, uses));
  const within = (title) => all.filter(({ kind }) => (GROUPS[kind] ?? "Features") === title);
  const toggle = (key, words, content) => button(content ?? words, () => {
    if (!opened.delete(key)) opened.add(key);
    change();
  }, { kind: "move.more", "aria-expanded": opened.has(key), "data-key": key });

  // A long list is opened a level at a time.
  function spellGroups() {
    const spells = within("Spells");
    const levels = [...new Set(spells.map(({ level }) => level ?? 0))].sort();
    const left = (level) => slots.filter((one) => one.level === level).map((one) => pips(one.left, one.most));
    const row = (level) => group(LEVELS[level], buttons(spells.filter((one) => (one.level ?? 0) === level)), left(level));
    if (spells.length <= MOST_SPELLS) return levels.map(row);
    return [
      group("Spells", levels.map((level) => toggle(`level ${level}`, "", [h("span", LEVELS[level]), left(level)]))),
      levels.filter((level) => opened.has(`level ${level}`)).map(row),
    ];
  }

  const isEveryday = (move) => EVERYDAY.includes(move.name) || (move.name === "stand" && move.ready);
  const other = within("Other");
  const rare = other.filter((move) => !isEveryday(move));
  const filled = (title) => within(title).length > 0 && group(title, buttons(within(title)));
  return [
    filled("Attacks"), filled("Going on"), filled("Features"), spellGroups(),
    group("Other", [
      buttons(other.filter(isEveryday)),
      rare.length > 0 && toggle("rare", opened.has("rare") ? "fewer" : "more…"),
      opened.has("rare") && buttons(rare),
    ]),
  ];
}

export function sheetOf({ summary, speed, scores, slots, uses, traits, actions }) {
  const figure = (name, value) => h("div", h("dt", name), h("dd", value));
  const told = [...traits, ...actions.filter(({ kind }) => kind !== "simple")];
  return [
    summary && h("p", summary),
    h(
      "dl.sheet-values",
      Object.entries(scores).map(([name, score]) => figure(name, score)),
      figure("speed", speed),
      slots.map(({ level, left, most }) => figure(`${LEVELS[level]} slots`, pips(left, most))),
      uses.map(({ name, left, most }) => figure(spoken(name), pips(left, most))),
    ),
    told.map(({ name, text, left }) => h("p.small", h("b", spoken(name)), " ", text, leftOver(left))),
  ];
}

export const leftOver = (left) => left?.length > 0 && h("span.quiet", ` Left to the referee: ${left.join("; ")}.`);
