// One creature's sheet and buttons, and the reactions and responses that are on offer.

import { byId, h, patch, redraw } from "../parts/dom.js";
import { classesOf, healthBar, tagsOf } from "../parts/order.js";
import { begin, composer } from "./composer.js";
import { button, openDialog, show } from "./controls.js";
import { group, moveButton, moveButtons, plainMove, sheetOf, spoken, weaponDice } from "./moves.js";
import { plain } from "./server.js";
import { creature, give, onChange, table } from "./table.js";

function heading({ shown, label, look }, sheet) {
  const open = () => openDialog(`${shown}’s sheet`, sheetOf(sheet));
  return h(
    ["div.who", ...classesOf(look)].join("."),
    h("span.chip", { "aria-hidden": true }, label),
    h("h2", shown, sheet?.summary && sheet.summary !== shown && h("span.quiet.small", ` ${sheet.summary}`)),
    h("span.vitals", h("b", look.figure), h("span.quiet", ` HP · AC ${look.ac}`)),
    sheet && button("Sheet", open, { kind: "small", "data-key": "sheet" }),
    healthBar(look),
    tagsOf(look),
  );
}

// `sheetFor` gives a creature's sheet, perhaps later.
function prompts({ reactions, responses }, sheetFor) {
  const prompt = (text, ...buttons) => h("div.card.prompt", h("p", text), h("div.buttons", buttons));
  const inFull = (who, moveOf) => button("With dice…", async () => begin(moveOf((await sheetFor(who)).actions), who));
  const reaction = ({ who, target }) => prompt(
    `${table.now.referee ? who : "You"} may react to ${target}.`,
    button("Strike", () => give(["react", plain(who)]), { kind: "primary" }),
    inFull(who, (actions) => plainMove("react", who, {
      name: `Reaction against ${target}`,
      dice: weaponDice(actions),
    })),
    button("Pass", () => give(["pass", plain(who)])),
  );
  const response = ({ who, ability, text, command }) => prompt(
    `${text}.`,
    button(spoken(ability), () => give(command), { kind: "primary.named" }),
    inFull(who, (actions) => ({ ...actions.find((one) => one.name === ability && one.response), name: ability, command, choices: [], why_not: null })),
  );
  return [reactions.map(reaction), responses.map(response)];
}

// `current` gives the sheet to show, if any, and `otherwise` what stands in its place.
export function startPanel({ current, sheetFor, otherwise }) {
  const [head, body] = [h("div"), h("div.moves")];
  let [shown, composing, offered] = [null, null, null];
  byId("panel").append(head, body);

  onChange(({ controls, draft, past }) => {
    const offers = JSON.stringify([controls.reactions, controls.responses]);
    if (offers !== offered) {
      redraw(byId("prompts"), prompts(controls, sheetFor));
      byId("prompts").firstChild?.scrollIntoView({ block: "nearest" });
    }
    offered = offers;
    const sheet = current();
    const move = draft?.command ? draft : null;
    const actor = creature(move?.actor ?? sheet?.name);
    const instead = !actor && otherwise();
    show(byId("panel"), past === null && (actor || instead));
    document.body.classList.toggle("composing", Boolean(move));
    patch(head, actor ? heading(actor, actor.name === sheet?.name ? sheet : null) : instead);
    if (move && move !== shown) {
      composing = composer(move);
      redraw(body, composing.made);
      composing.refresh();
      composing.focus();
      byId("panel").scrollTop = document.querySelector("main").scrollTop = 0;
    } else if (move) composing.refresh();
    else {
      const wasComposing = shown && body.contains(document.activeElement);
      const legendary = controls.legendary.map(({ name, actions }) => (
        h("div.legendary", group(`${name}, legendary`, actions.map((one) => moveButton(one, name))))
      ));
      patch(body, actor && [moveButtons(sheet), legendary]);
      if (shown) document.querySelector("main").scrollTop = 0;
      if (wasComposing) body.querySelector("button")?.focus({ preventScroll: true });
    }
    shown = move;
  });
}
