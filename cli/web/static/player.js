// A player's phone, and the page that only watches.

import { byId, h } from "../parts/dom.js";
import { openAction } from "./action.js";
import { cancel, pick } from "./composer.js";
import { closeDialog, field, form, once, outcomeBox, show } from "./controls.js";
import { startMap } from "./grid.js";
import { showTab, start } from "./page.js";
import { startPanel } from "./panel.js";
import { keepSeal } from "./seals.js";
import { option, plain } from "./server.js";
import { give, onChange, table } from "./table.js";

const isMyTurn = ({ character, turn, ended }) => Boolean(character) && turn === character && !ended;

function contestForm({ action }) {
  const box = outcomeBox();
  const made = form(
    async ({ text }) => await give(["contest", action, plain(text)], { box }) && closeDialog(),
    h(
      "div.fields",
      field("What is wrong with it?", "text", { wide: true, required: true, spellcheck: "true" }),
      h("button.primary", "Contest it"),
    ),
    box,
  );
  return table.now.character && made;
}

let wasMyTurn = false;
function onNews(now, isFirst) {
  keepSeal(now, isFirst);
  if (isMyTurn(now) && !wasMyTurn) {
    showTab("act");
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(150);
  }
  if (wasMyTurn && !isMyTurn(now)) Object.assign(table, { draft: null, picked: [] });
  wasMyTurn = isMyTurn(now);
}

start({
  open: (action) => openAction(action, { above: contestForm }),
  welcome: () => h("p.sentence", "The referee has not opened a fight yet."),
  title: () => isMyTurn(table.now) && table.past === null && "Your turn",
  onNews,
});
startMap({
  pick: (name) => table.draft?.targets && pick(name),
  mayDrag: (name) => name === table.now.character && isMyTurn(table.now),
  drop: (name, cell) => give(["move", plain(name), option("to", String(cell))]),
});
startPanel({
  current: () => table.controls.sheet,
  sheetFor: () => table.controls.sheet,
  otherwise: () => document.body.matches(".player") && !table.now.character
    && h("p.quiet", "Your character is not in this fight, so you can only watch."),
});

byId("next").textContent = "End turn";
byId("next").addEventListener("click", once(() => give(["next"], { seal: table.now.seal })));
document.addEventListener("keydown", (event) => event.key === "Escape" && cancel());
onChange(({ now, past }) => {
  const mine = isMyTurn(now) && past === null;
  show(byId("next"), mine);
  document.body.classList.toggle("my-turn", mine);
});
