// The referee's form for a ruling: preview the difference, give a reason, apply.

import { h, redraw } from "../parts/dom.js";
import { QUICK_RUNS, comparisonOf, oddsRows, simulateInto } from "./chances.js";
import { completing } from "./completion.js";
import { COVERS } from "./composer.js";
import { button, choice, closeDialog, field, form, outcomeBox, tick } from "./controls.js";
import { lineOf, option } from "./server.js";
import { ask, attempt, give, has, table } from "./table.js";

// Of an amendment's reply.
export function differenceOf({ difference, odds, simulation }, heading = "What would change") {
  const { results, creatures, notes, conflicts } = difference;
  const side = (kind, title, text) => h(`span.${kind}`, h("b", title, " "), text);
  return [
    h("h3", heading),
    h("ul.numbered", results.map(({ action, before, after }) => h(
      "li",
      h("span.number", action),
      h("span.pair", side("before", "Before", before ?? "It was not there."), side("after", "After", after ?? "It is struck out.")),
    ))),
    creatures.map(({ name, text }) => h("p.effect", h("b", name), " ", text.replaceAll("->", "→"))),
    !results.length && !creatures.length && h("p.effect.quiet", "No result changes."),
    notes.map((note) => h("p.effect.quiet", note)),
    conflicts.map(({ action, reason }) => h("p.refusal", h("b", `Conflict at ${action}: `), `${reason}.`)),
    odds && h("div.pair.effect.lines", side("before", "Odds before", oddsRows(odds.before)), side("after", "Odds after", oddsRows(odds.after))),
    simulation && comparisonOf(simulation),
  ];
}

const PLACES = { center: "Centre", toward: "Toward", to: "To", at: "At" };

// By size; and a d20 by its roller too, where several rolled one.
function faceFields(dice) {
  const used = dice.filter(({ use }) => use === "used");
  const rollers = new Set(used.filter(({ sides }) => sides === 20).map(({ who }) => who));
  const keyOf = ({ sides, who }) => (sides === 20 && rollers.size > 1 ? `${who}:d20` : `d${sides}`);
  const listed = rollers.size > 1 ? used : dice;
  return [...new Set(listed.map(keyOf))].map((key) => field(key.replace(/:d20$/, "’s d20"), `face ${key}`, {
    size: 5, placeholder: listed.filter((die) => keyOf(die) === key).map(({ face }) => face).join(","),
  }));
}

function usualFields({ declared, dice }) {
  const verb = declared.split(" ")[0];
  const strikes = ["attack", "react"].includes(verb);
  const rollers = [...new Set(dice.filter(({ sides, use }) => sides === 20 && use === "used").map(({ who }) => who))];
  const same = ["", "as it was"];
  const edges = [["--adv --no-dis", "advantage"], ["--dis --no-adv", "disadvantage"], ["--no-adv --no-dis", "normal"]];
  const ownEdges = (who) => [["adv-for", "advantage"], ["dis-for", "disadvantage"]].map(([name, words]) => (
    [lineOf([option(name, who)]), `${words} for ${who}`]
  ));
  const places = [...declared.matchAll(/ --(center|toward|to|at)[ =](-?\d+,-?\d+)/g)];
  const others = table.board.cast.map(({ name, shown }) => [name, shown]);
  return [
    verb === "attack" && choice("Target", "target", [same, ...others]),
    places.map(([, name, cell]) => (
      places.filter((one) => one[1] === name).length === 1 && field(PLACES[name], name, { size: 5, placeholder: cell })
    )),
    rollers.length > 0 && [
      (strikes || ["cast", "act", "damage", "save"].includes(verb)) && has("--cover") && choice("Cover", "cover", [same, ...COVERS]),
      choice("Roll", "edge", [same, ...edges, ...(rollers.length > 1 ? rollers.flatMap(ownEdges) : [])]),
      field("Bonus", "bonus", { size: 5, placeholder: "1d4" }),
    ],
    strikes && [
      field("More damage", "extra", { size: 9, placeholder: "2d6 fire" }),
      choice("Ruling", "rule", [["", "by the dice"], "hit", "miss", "crit"]),
    ],
    faceFields(dice),
  ];
}

export function amendForm(told) {
  const [box, preview] = [outcomeBox(), h("div.preview", { role: "status" })];
  const apply = h("button.primary", { value: "apply", disabled: true }, "Apply");
  let previewed = null;

  function lineFor(verb, values) {
    const { edge, other: typed, why, secret, ...named } = values;
    const spelled = ([name, value]) => (
      name.startsWith("face ") ? value && option("face", `${name.slice(5)}=${value.match(/\d+/g) ?? value}`) : option(name, value)
    );
    const changes = [lineOf(Object.entries(named).map(spelled)), edge, typed];
    return [verb, told.action, ...(verb === "amend" ? changes : [])].filter(Boolean).join(" ");
  }

  const look = (line) => attempt(async () => {
    forget();
    const reply = await ask(`${line} --dry-run`);
    previewed = { line, seal: reply.seal };
    const matter = h("div.outcome.effect");
    const simulating = `${line} --dry-run --simulate --runs ${QUICK_RUNS}`;
    if (line.startsWith("amend")) {
      const draw = ({ simulation }) => comparisonOf(simulation);
      matter.append(button("Did it matter?", () => simulateInto(matter, simulating, draw, 2 * QUICK_RUNS)));
    }
    redraw(preview, differenceOf(reply), matter);
    apply.disabled = false;
    preview.scrollIntoView({ block: preview.offsetHeight > innerHeight / 2 ? "start" : "center" });
  }, box);

  function forget() {
    [previewed, apply.disabled] = [null, true];
    preview.replaceChildren();
  }

  async function submit(values, verb) {
    if (verb !== "apply" && verb !== "accept") return look(lineFor(verb, values));
    const { line, seal } = verb === "apply" ? previewed : { line: `accept ${told.action}` };
    const reason = lineOf([option(values.secret ? "secret-why" : "why", values.why)]);
    await give(`${line} ${reason}`, { seal, box, then: closeDialog });
  }

  function applyOnEnter(event) {
    if (event.key !== "Enter" || !previewed) return;
    event.preventDefault();
    apply.click();
  }

  const other = field("Any other option", "other", { wide: true, placeholder: "type -- to see them" });
  completing(other.lastChild, `amend ${told.action} `);
  const disputed = told.conflicts.length > 0 || told.contests.some(({ answer }) => !answer);
  const made = form(
    submit,
    h("h3", "Amend it"),
    h("div.fields", { oninput: forget }, usualFields(told), other),
    h("div.buttons", h("button", { value: "amend" }, "Preview"), h("button", { value: "drop" }, "Strike it out…")),
    box,
    preview,
    h(
      "div.fields.foot",
      field("Reason", "why", { wide: true, spellcheck: "true", onkeydown: applyOnEnter }),
      tick("Keep it from the players", "secret"),
      disputed && h("button", { value: "accept" }, "Let it stand"),
      apply,
    ),
  );
  made.className = "ruling";
  return made;
}
