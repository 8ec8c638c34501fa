// The referee's form for a ruling: preview the difference, give a reason, apply.

import { h, redraw } from "../parts/dom.js";
import { QUICK_RUNS, comparisonOf, simulateInto } from "./chances.js";
import { completing } from "./completion.js";
import { COVERS } from "./composer.js";
import { button, choice, closeDialog, field, form, outcomeBox, tick } from "./controls.js";
import { lineOf, option } from "./server.js";
import { ask, attempt, give, has } from "./table.js";

// Of a dry run's reply.
export function differenceOf({ difference, odds, simulation }) {
  const { results, creatures, notes, conflicts } = difference;
  const side = (kind, title, text) => h(`span.${kind}`, h("b", title), " ", text);
  return [
    h("h3", "What would change"),
    h("ul.numbered", results.map(({ action, before, after }) => h(
      "li",
      h("span.number", action),
      h("span.pair", side("before", "Before", before ?? "It was not there."), side("after", "After", after ?? "It is struck out.")),
    ))),
    creatures.map(({ name, text }) => h("p.effect", h("b", name), " ", text.replaceAll("->", "→"))),
    !results.length && !creatures.length && h("p.effect.quiet", "No result changes."),
    notes.map((note) => h("p.effect.quiet", note)),
    conflicts.map(({ action, reason }) => h("p.refusal", h("b", `Conflict at ${action}: `), `${reason}.`)),
    odds && h("div.pair.effect", side("before", "Odds before", odds.before.text), side("after", "Odds after", odds.after.text)),
    simulation && comparisonOf(simulation),
  ];
}

function usualFields(told) {
  const verb = told.declared.split(" ")[0];
  const strikes = ["attack", "react"].includes(verb);
  const sizes = [...new Set(told.dice.map(({ sides }) => sides))];
  const same = ["", "as it was"];
  const edges = [["--adv --no-dis", "advantage"], ["--dis --no-adv", "disadvantage"], ["--no-adv --no-dis", "normal"]];
  return [
    (strikes || ["cast", "damage", "save"].includes(verb)) && has("--cover") && choice("Cover", "cover", [same, ...COVERS]),
    sizes.includes(20) && [choice("Roll", "edge", [same, ...edges]), field("Bonus", "bonus", { size: 5, placeholder: "1d4" })],
    strikes && [
      field("More damage", "extra", { size: 9, placeholder: "2d6 fire" }),
      choice("Ruling", "rule", [["", "by the dice"], "hit", "miss", "crit"]),
    ],
    sizes.map((sides) => field(`d${sides}`, `d${sides}`, {
      size: 5, placeholder: told.dice.filter((die) => die.sides === sides).map(({ face }) => face).join(","),
    })),
  ];
}

export function amendForm(told) {
  const [box, preview] = [outcomeBox(), h("div.preview", { role: "status" })];
  const apply = h("button.primary", { value: "apply", disabled: true }, "Apply");
  let previewed = null;

  function lineFor(verb, values) {
    const named = Object.keys(values).filter((name) => /^(cover|bonus|extra|rule|d\d+)$/.test(name));
    const changes = [lineOf(named.map((name) => option(name, values[name]))), values.edge, values.other];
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
    apply.scrollIntoView({ block: "nearest" });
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

  const other = field("Any other option", "other", { wide: true, placeholder: "--target Orc2" });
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
      "div.fields",
      field("Reason", "why", { wide: true, spellcheck: "true", onkeydown: applyOnEnter }),
      tick("Keep it from the players", "secret"),
      disputed && h("button", { value: "accept" }, "Let it stand"),
      apply,
    ),
  );
  made.className = "ruling";
  return made;
}
