// One action opened up: its workings, dice, odds, objections and revisions.

import { h } from "../parts/dom.js";
import { bylineOf, sentenceOf } from "../parts/log.js";
import { workingsOf } from "../parts/workings.js";
import { oddsOf } from "./chances.js";
import { openDialog } from "./controls.js";
import { request } from "./server.js";
import { pathOf, refusalOf, toast } from "./table.js";

const SOURCES = { engine: "rolled by the engine", seed: "from the seed", entered: "rolled at the table" };

function dieOf({ sides, face, who, purpose, source, use, note }) {
  const about = [`d${sides} for ${who}’s ${purpose}`, SOURCES[source], use !== "used" && use, note];
  return h(`li.${use}`, h("b.face", face), h("span.small.quiet", about.filter(Boolean).join(", ")));
}

const part = (title, content) => h("section", h("h3", title), content);

export function explanationOf(told, above) {
  const byline = bylineOf(told.by, told.time);
  return [
    h("p.sentence", sentenceOf(told.rows.join("\n") || told.text)),
    h("p.small.quiet", h("code", told.declared), byline && ` · ${byline}`),
    told.conflicts.map(({ reason }) => h("p.refusal", h("b", "Conflict: "), `${reason}.`)),
    told.contests.map(({ by: who, text, answer }) => h(
      answer ? "p.answered" : "p.refusal",
      h("b", `${who ?? "Someone"} contests it: `), h("em", text), " ", answer ? `${answer}.` : "It is still open.",
    )),
    above,
    h("div.workings", workingsOf(told.workings)),
    told.odds && part("Odds", oddsOf(told.odds)),
    told.dice.length > 0 && h("details", h("summary", `Dice (${told.dice.length})`), h("ul.faces", told.dice.map(dieOf))),
    told.revisions.length > 0 && part("Revisions", h("ol.revisions", told.revisions.map((one) => (
      h("li", h("b", one.cause), one.byline && h("span.quiet", `, ${one.byline}`), h("p", one.text))
    )))),
  ];
}

// What the role can do about it is made by `above` and `below`, to stand either side of the workings.
export async function openAction(number, { above, below }) {
  try {
    const told = await request(pathOf("action", { at: number }));
    openDialog(`Action ${told.action}`, explanationOf(told, above?.(told)), below?.(told));
  } catch (error) {
    toast(refusalOf(error));
  }
}
