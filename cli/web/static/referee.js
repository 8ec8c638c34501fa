// The referee's screen.

import { byId, h, patch } from "../parts/dom.js";
import { explanationOf, openAction } from "./action.js";
import { amendForm } from "./amending.js";
import { oddsOf, openForecast, simulationOf } from "./chances.js";
import { startCommandLine } from "./commandline.js";
import { cancel, pick } from "./composer.js";
import { button, once, show } from "./controls.js";
import { startMap } from "./grid.js";
import { sheetOf } from "./moves.js";
import { start } from "./page.js";
import { startPanel } from "./panel.js";
import { startMapTools, startSelection } from "./selection.js";
import { option, plain } from "./server.js";
import { newFightForm, openAdding, openFights, openInitiative, openLinks } from "./setup.js";
import { ask, attempt, change, give, has, onChange, table } from "./table.js";

const MOST_SUMS_IN_SIGHT = 6;

function toTheForm() {
  const made = document.querySelector("dialog[open] .ruling");
  made?.scrollIntoView();
  made?.elements[0].focus();
}
const shortcut = ({ workings }) => workings.length > MOST_SUMS_IN_SIGHT && h("div.buttons", button("Amend it ↓", toTheForm, { kind: "small" }));
const open = (action) => openAction(action, { above: shortcut, below: amendForm });

const sheetFor = (name) => ask(["sheet", plain(name)]);

// The sheet of a creature whose turn it is not, until the fight moves on.
let borrowed = null;
const actAs = (name) => attempt(async () => {
  borrowed = await sheetFor(name);
  change({ picked: [] });
});

function closers({ action, fixes = [] }) {
  const typed = (fix) => button(fix, () => {
    byId("line").value = fix.replace(/ \.\.\.|FACE$/, "");
    byId("line").focus();
  });
  return [
    button("Amend…", () => open(action).then(toTheForm), { kind: "primary" }),
    fixes.filter((fix) => !/^(accept|drop|amend \d+ \.\.\.)/.test(fix)).map(typed),
    fixes.includes(`drop ${action}`) && button("Strike it out", () => give(["drop", action])),
    button("Let it stand", () => give(["accept", action])),
  ];
}

// The acting creature walks, and may provoke; any other is put there by the referee.
function drop(name, cell) {
  const { round, turn } = table.now;
  if (!round) return give(["set", plain(name), option("at", String(cell))]);
  return give(["move", plain(name), option("to", String(cell)), name !== turn && "--forced"]);
}

function betweenTurns() {
  const { round, ended, combatants } = table.now;
  if (table.now.turn && !ended) return null;
  const text = ended ? "The fight has ended. Undo opens it again."
    : round ? "It is nobody’s turn."
      : combatants.length ? "When everyone is here, roll initiative." : "Who is in this fight?";
  return h("div.between", h("p.sentence", text), !round && h(
    "div.buttons",
    button("Add creatures", openAdding, { kind: combatants.length ? "" : "primary" }),
    button("Invite the players", openLinks),
    combatants.length > 0 && has("init") && button("Enter the table’s initiative", openInitiative),
  ));
}

start({
  open,
  pick,
  closers,
  welcome: () => [h("h2", "A new fight"), newFightForm()],
  onNews: () => (borrowed = null),
});
startMap({ pick, mayDrag: () => true, drop });
startMapTools();
startPanel({ current: () => borrowed ?? (table.now.ended ? null : table.controls.sheet), sheetFor, otherwise: betweenTurns });
startSelection(actAs);
startCommandLine({ explain: explanationOf, odds: oddsOf, simulate: simulationOf, sheet: sheetOf, help: ({ text }) => h("pre.lines.small", text) });

const clicks = {
  "open-fights": openFights,
  "open-adding": openAdding,
  "open-links": openLinks,
  "open-forecast": openForecast,
  undo: () => give(["undo"], { seal: table.now.seal }),
  redo: () => give(["redo"], { seal: table.now.seal }),
  next: once(() => give([table.now.round ? "next" : "start"], { seal: table.now.seal, then: cancel }), 300),
};
for (const [id, click] of Object.entries(clicks)) byId(id).addEventListener("click", click);

byId("next").title = "Alt N";
onChange(({ now, past }) => {
  show(byId("next"), !now.ended && now.combatants.length > 0);
  byId("next").toggleAttribute("disabled", past !== null);
  patch(byId("next"), now.round ? "Next turn" : "Roll initiative");
});
document.addEventListener("keydown", (event) => {
  if (document.querySelector("dialog[open]")) return;
  if (event.altKey && event.code === "KeyN") byId("next").click();
  if (event.key !== "Escape") return;
  borrowed = null;
  cancel();
});
