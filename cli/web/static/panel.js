// One creature's sheet and buttons, and the reactions and responses that are on offer.

import { byId, h, redraw } from "../parts/dom.js";
import { classesOf, healthBar, tagsOf } from "../parts/order.js";
import { begin, composer } from "./composer.js";
import { button } from "./controls.js";
import { plain } from "./server.js";
import { creature, give, onChange, table } from "./table.js";

function heading({ shown, label, look }) {
  return h(
    ["div.who", ...classesOf(look)].join("."),
    h("span.chip", { "aria-hidden": true }, label),
    h("h2", shown),
    h("span.vitals", h("b", look.figure), h("span.quiet", ` HP · AC ${look.ac}`)),
    healthBar(look),
    tagsOf(look),
  );
}

function moveButtons({ name, moves }) {
  const groups = new Map(moves.map(({ group }) => [group, moves.filter((one) => one.group === group)]));
  return [...groups].map(([group, some]) => h(
    "div.group",
    { role: "group", "aria-label": group },
    h("h3", group),
    h("div.buttons", some.map((move) => button(
      [h("span", move.name), move.brief && h("span.small.quiet", move.brief)],
      () => begin(move, name),
      { kind: move.spent ? "move.spent" : "move", title: move.note, "data-key": `${group} ${move.name}` },
    ))),
  ));
}

function sheetOf({ sheet }) {
  const rows = Object.entries(sheet).map(([name, value]) => (
    h("div", h("dt", name.replaceAll(/[_-]/g, " ")), h("dd", value === true ? "yes" : [value].flat().join(", ")))
  ));
  return rows.length > 0 && h("dl.sheet-values", rows);
}

function prompts({ offers, responses = [], referee }) {
  const prompt = (text, ...buttons) => h("div.card.prompt", h("p", text), h("div.buttons", buttons));
  const reaction = ({ who, target }) => prompt(
    `${referee ? who : "You"} may react to ${target}.`,
    button("Strike", () => give(["react", plain(who)]), { kind: "primary" }),
    button("With dice…", () => {
      const dice = table.now.panel?.name === who && table.now.panel.moves[0].dice;
      begin({ name: `Reaction against ${target}`, words: ["react", who], dice: dice || "" }, who);
    }),
    button("Pass", () => give(["pass", plain(who)])),
  );
  const response = ({ text, name, line }) => prompt(text, button(name, () => give(line), { kind: "primary" }));
  return [offers.map(reaction), responses.map(response)];
}

// `panelOf` gives the panel to show, if any, and `otherwise` what stands in its place.
export function startPanel(panelOf, otherwise = () => null) {
  const [head, body, details] = [h("div"), h("div.moves"), h("div")];
  const sheet = h("details", h("summary", "Sheet"), details);
  let [shown, composing, offered] = [null, null, null];
  byId("panel").append(head, body, sheet);

  onChange(({ now, draft, past }) => {
    const offers = JSON.stringify([now.offers, now.responses]);
    if (offers !== offered) redraw(byId("prompts"), prompts(now));
    offered = offers;
    const panel = panelOf();
    const move = draft?.words ? draft : null;
    const actor = creature(move?.actor ?? panel?.name);
    const instead = !actor && otherwise();
    byId("panel").hidden = past !== null || !(actor || instead);
    document.body.classList.toggle("composing", Boolean(move));
    redraw(head, actor ? heading(actor) : instead);
    redraw(details, actor && !move && sheetOf(panel));
    sheet.hidden = !details.childElementCount;
    if (move && move !== shown) {
      composing = composer(move);
      redraw(body, composing.made);
      composing.refresh();
      composing.made.querySelector("button, select")?.focus({ preventScroll: true });
    } else if (move) composing.refresh();
    else {
      const wasComposing = shown && body.contains(document.activeElement);
      redraw(body, actor && moveButtons(panel));
      if (wasComposing) body.querySelector("button")?.focus({ preventScroll: true });
    }
    shown = move;
  });
}
