// Odds and simulations, drawn.

import { h, redraw } from "../parts/dom.js";
import { button, openDialog, outcomeBox } from "./controls.js";
import { request } from "./server.js";
import { ask, refusalOf, table } from "./table.js";

export const QUICK_RUNS = 200;
const SURER_RUNS = 1000;
const PROGRESS_MILLISECONDS = 400;
const MOST_BARS = 40;
const MOST_HISTOGRAMS = 6;

// Only what is impossible is 0%, and only what is certain 100%.
function percent(chance) {
  if (chance > 0 && chance < 0.01) return "<1%";
  return chance > 0.99 && chance < 1 ? ">99%" : `${Math.round(chance * 100)}%`;
}
const points = (share) => `${(share * 100).toFixed(1)} points`;

// `chances` has the chance of each amount. A miss is told in words, or it would dwarf the rest.
function histogram(title, chances) {
  const amounts = Object.keys(chances).map(Number).filter(Boolean);
  if (!amounts.length) return null;
  const [least, most] = [Math.min(...amounts), Math.max(...amounts)];
  const width = Math.ceil((most - least + 1) / MOST_BARS);
  const bars = Array(Math.floor((most - least) / width) + 1).fill(0);
  for (const amount of amounts) bars[Math.floor((amount - least) / width)] += chances[amount];
  const bar = (chance, place) => {
    const from = least + place * width;
    const style = { height: `${(100 * chance) / Math.max(...bars)}%` };
    return h("span", { style, title: `${from}${width > 1 ? ` to ${from + width - 1}` : ""}: ${percent(chance)}` });
  };
  return h(
    "figure.histogram",
    h("figcaption.small", title, chances[0] > 0 && h("span.quiet", ` · ${percent(chances[0])} none`)),
    h("div.bars", { role: "img", "aria-label": `From ${least} to ${most}` }, bars.map(bar)),
    h("p.ends.small.quiet", { "aria-hidden": true }, h("span", least), most > least && h("span", most)),
  );
}

// A row for each target.
export const oddsRows = ({ text, targets }) => (
  targets.reduce((rows, { name }) => rows.replace(`. ${name}: `, () => `.\n${name}: `), text)
);

export function oddsOf({ text, happened, notes, total, targets }) {
  const alike = new Map();
  for (const target of targets) {
    for (const kind of ["damage", "healing"]) {
      const key = JSON.stringify([kind, target[kind]]);
      if (!alike.has(key)) alike.set(key, { kind, chances: target[kind], names: [] });
      alike.get(key).names.push(target.name);
    }
  }
  const drawn = [...alike.values()].map(({ kind, chances, names }) => (
    histogram(`${kind === "damage" ? "Damage" : "Healing"} to ${names.join(", ")}`, chances)
  ));
  return [
    h("p.lines", oddsRows({ text, targets }), happened && [" ", h("b", happened)]),
    notes.map((note) => h("p.small.quiet", note)),
    h("div.histograms", [histogram("Total", total), ...drawn].filter(Boolean).slice(0, MOST_HISTOGRAMS)),
  ];
}

function shares({ wins, undecided }) {
  const sideOf = (side, place) => ({ party: 0, foes: 1 })[side] ?? 2 + (place % 3);
  const parts = [
    ...Object.entries(wins).map(([side, share], place) => [`side${sideOf(side, place)}`, `${side} win`, share]),
    ...(undecided ? [["dead", "undecided", undecided]] : []),
  ];
  return h(
    "div.shares",
    h("p", parts.map(([kind, words, share]) => h(`span.${kind}`, h("b", percent(share)), ` ${words} `))),
    h("div", parts.map(([kind, , share]) => h(`span.${kind}`, { style: { width: `${100 * share}%` } }))),
  );
}

export function simulationOf(found) {
  const casters = found.combatants.some(({ slots }) => slots.length);
  const heads = ["Drops", "Dies", "HP left", "Deals", ...(casters ? ["Slots left"] : [])];
  const row = (one) => h("tr", h("th", { scope: "row" }, one.name), [
    percent(one.drops), percent(one.dies), `${Math.round(one.hp)} of ${one.max_hp}`, one.damage.toFixed(1),
    one.slots.map((left) => left.toFixed(1)).join(" · "),
  ].slice(0, heads.length).map((text) => h("td", text)));
  const idle = found.combatants.filter(({ unused }) => unused.length);
  return [
    shares(found),
    h("p.small.quiet", `Of ${found.runs.toLocaleString()} runs, each share within ${points(found.margin)}. ${found.note}`),
    h("div.histograms", histogram("The last round", found.rounds)),
    h("table", h("thead", h("tr", h("td"), heads.map((head) => h("th", head)))), h("tbody", found.combatants.map(row))),
    idle.length > 0 && h("details", h("summary", "Abilities that no run used"), idle.map(({ name, unused }) => (
      h("p.small", h("b", name), ` ${unused.join(", ")}`)
    ))),
    found.kept && h("p", `That run is stored as the fight ${found.kept}.`),
  ];
}

export function comparisonOf({ side, before, after, difference, margin, at }) {
  return [
    h(
      "p",
      h("b", Math.abs(difference) > margin ? "It matters. " : "No clear difference. "),
      `From ${at === null ? "now" : `action ${at}`}, the ruling moves the chance of ${side} by `,
      `${difference > 0 ? "+" : ""}${points(difference)}, give or take ${points(margin)}.`,
    ),
    h("div.pair", h("span.before", h("b", "Without it"), shares(before)), h("span", h("b", "With it"), shares(after))),
    h("p.small.quiet", `Over ${before.runs.toLocaleString()} pairs of runs on the same dice. ${before.note}`),
  ];
}

// It is stopped if its box goes out of sight. `runs` is how many to expect, if that is known.
export async function simulateInto(box, line, draw, runs) {
  const bar = h("progress", { "aria-label": "Simulating", max: runs });
  redraw(box, h("p.quiet", "Playing the fight on to its end, many times…"), bar);
  const watch = setInterval(async () => {
    if (!bar.checkVisibility()) return clearInterval(watch), request("/api/simulation/stop", {}).catch(() => {});
    const { played } = await request("/api/simulation").catch(() => ({}));
    if (played && runs) bar.value = played;
  }, PROGRESS_MILLISECONDS);
  redraw(box, await ask(line).finally(() => clearInterval(watch)).then(draw, refusalOf));
}

export function openForecast() {
  const at = table.past === null ? "" : `--at ${table.lines[table.past].action}`;
  const box = outcomeBox();
  const play = (runs, draw) => simulateInto(box, `simulate ${at} --runs ${runs}`, draw, runs);
  const more = button("Make it surer", () => play(SURER_RUNS, simulationOf));
  openDialog(at ? "Who would have won from here?" : "Who wins from here?", box);
  play(QUICK_RUNS, (found) => [...simulationOf(found), h("div.buttons.ending", more)]);
}
