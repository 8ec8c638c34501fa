// The referee's form for a ruling: preview the difference, give a reason, apply.

import { h, redraw } from "../parts/dom.js";
import { oddsOf } from "./chances.js";
import { completing } from "./completion.js";
import { COVERS } from "./composer.js";
import { button, choice, closeDialog, field, form, outcomeBox, tick } from "./controls.js";
import { lineOf, option } from "./server.js";
import { ask, attempt, give, has } from "./table.js";

export function differenceOf({ ruling, results, creatures, notes, conflicts }) {
  const side = (kind, title, text) => h(`span.${kind}`, h("b", title), " ", text);
  return [
    h("h3", ruling),
    h("ul.numbered", results.map(({ action, before, after }) => h(
      "li",
      h("span.number", action),
      h("span.pair", side("before", "Before", before ?? "It was not there."), side("after", "After", after ?? "It is struck out.")),
    ))),
    creatures.map(({ name, text }) => h("p.effect", h("b", name), " ", text.replaceAll("->", "→"))),
    !results.length && !creatures.length && h("p.effect.quiet", "No result changes."),
    notes.map((note) => h("p.effect.quiet", note)),
    conflicts.map(({ action, reason }) => h("p.refusal", h("b", `Conflict at ${action}: `), `${reason}.`)),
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
    const matter = outcomeBox();
    redraw(preview, differenceOf(reply.difference), matter);
    apply.disabled = false;
    preview.scrollIntoView({ block: "nearest" });
  }, box);

  function forget() {
    [previewed, apply.disabled] = [null, true];
    preview.replaceChildren();
  }

  async function submit(values, verb) {
    if (verb !== "apply" && verb !== "accept") return look(lineFor(verb, values));
    const { line, seal } = verb === "apply" ? previewed : { line: `accept ${told.action}` };
    const reason = lineOf([option(values.secret ? "secret-why" : "why", values.why)]);
    if (await give(`${line} ${reason}`, { seal, box })) closeDialog();
  }

  const other = field("Any other option", "other", { wide: true, placeholder: "--target Orc2" });
  completing(other.lastChild, `amend ${told.action} `);
  const disputed = told.conflicts.length > 0 || told.contests.some(({ answer }) => !answer);
  const made = form(
    submit,
    h("h3", "Amend it"),
    h("div.fields", { oninput: forget }, usualFields(told), other),
    h("div.fields", field("Reason", "why", { wide: true, spellcheck: "true" }), tick("Keep it from the players", "secret")),
    h(
      "div.buttons",
      h("button", { value: "amend" }, "Preview"),
      h("button", { value: "drop" }, "Strike it out…"),
      disputed && h("button", { value: "accept" }, "Let it stand"),
    ),
    box,
    preview,
    h("div.buttons.ending", button("Close", closeDialog), apply),
  );
  made.className = "ruling";
  return made;
}
