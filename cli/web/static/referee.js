// The referee's screen.

import { byId, h } from "../parts/dom.js";
import { explanationOf, openAction } from "./action.js";
import { amendForm } from "./amending.js";
import { oddsOf } from "./chances.js";
import { startCommandLine } from "./commandline.js";
import { cancel, pick } from "./composer.js";
import { button, once } from "./controls.js";
import { startMap } from "./grid.js";
import { start } from "./page.js";
import { startPanel } from "./panel.js";
import { startMapTools, startSelection } from "./selection.js";
import { option, plain, request } from "./server.js";
import { newFightForm, openAdding, openFights, openLinks } from "./setup.js";
import { attempt, change, give, onChange, pathOf, table } from "./table.js";

const open = (action) => openAction(action, amendForm);

// The panel of a creature whose turn it is not, until the fight moves on.
let borrowed = null;
const actAs = (name) => attempt(async () => {
  borrowed = await request(pathOf("panel", { name }));
  change({ picked: [] });
});

function closers({ action, fixes = [] }) {
  const typed = (fix) => button(fix, () => {
    byId("line").value = fix.replace(/ \.\.\.|FACE$/, "");
    byId("line").focus();
  });
  return [
    button("Amend…", () => open(action), { kind: "primary" }),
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
  const text = ended ? "The fight has ended. Undo opens it again."
    : round ? "It is nobody’s turn."
      : combatants.length ? "When everyone is here, roll initiative." : "Who is in this fight?";
  return h("div.between", h("p.sentence", text), !round && h(
    "div.buttons",
    button("Add creatures", openAdding, { kind: combatants.length ? "" : "primary" }),
    button("Invite the players", openLinks),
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
startPanel(() => borrowed ?? (table.now.ended ? null : table.now.panel), betweenTurns);
startSelection(actAs);
startCommandLine({ explain: explanationOf, odds: oddsOf });

const clicks = {
  "open-fights": openFights,
  "open-adding": openAdding,
  "open-links": openLinks,
  undo: () => give(["undo"], { seal: table.now.seal }),
  redo: () => give(["redo"], { seal: table.now.seal }),
  next: once(async () => await give([table.now.round ? "next" : "start"], { seal: table.now.seal }) && cancel()),
};
for (const [id, click] of Object.entries(clicks)) byId(id).addEventListener("click", click);

onChange(({ now, past }) => {
  byId("next").hidden = now.ended || !now.combatants.length;
  byId("next").disabled = past !== null;
  byId("next").textContent = now.round ? "Next turn" : "Roll initiative";
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || byId("dialog").open) return;
  borrowed = null;
  cancel();
});
