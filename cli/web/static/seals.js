// Remembering the seals that this page has seen, and warning if the history no longer holds them.

import { byId, h, redraw } from "../parts/dom.js";
import { button } from "./controls.js";
import { request } from "./server.js";
import { pathOf, table } from "./table.js";

// Each seal vouches for all before it, so the latest few are enough.
const KEPT = 50;
const SAVING_MILLISECONDS = 400;

const keyOf = (fight) => `fightlog seals ${fight}`;
const stored = (key) => JSON.parse(localStorage.getItem(key)) ?? { seen: [], lost: null };

function update(key, alter) {
  const kept = stored(key);
  localStorage.setItem(key, JSON.stringify({ ...kept, ...alter(kept) }));
  warn(key);
}

function warn(key) {
  const { lost } = stored(key);
  const box = byId("rewritten");
  if (box.dataset.seal === (box.dataset.seal = lost?.seal ?? "")) return;
  box.hidden = !lost;
  redraw(box, lost && [
    h(
      "p",
      h("b", "This is not the history that you were shown. "),
      `On ${new Date(lost.time).toLocaleString()}, after action ${lost.action}, this page saw the seal `,
      h("code", lost.seal.slice(0, 12)),
      ", and the fight no longer holds it. An undo or an amendment never does that: the log has been ",
      "edited or replaced, perhaps by an older copy. Ask the referee.",
    ),
    button("Dismiss", () => update(key, () => ({ lost: null }))),
  ]);
}

// Storing costs as much as drawing, so it waits until the news is on show, or the page goes.
const unsaved = [];
let saving = null;

function save() {
  saving = clearTimeout(saving);
  for (const { fight, ...sighting } of unsaved.splice(0)) {
    update(keyOf(fight), ({ seen }) => seen.at(-1)?.seal !== sighting.seal && { seen: [...seen, sighting].slice(-KEPT) });
  }
}
document.addEventListener("visibilitychange", save);
addEventListener("pagehide", save);

let unchecked = true;

export async function keepSeal({ fight, seal }, isFirst) {
  unsaved.push({ fight, seal, action: table.lines.at(-1).action, time: Date.now() });
  saving ??= setTimeout(save, SAVING_MILLISECONDS);
  unchecked ||= isFirst || table.now.keep === 0;
  if (!unchecked) return;
  save();
  const key = keyOf(fight);
  const earlier = stored(key).seen;
  const reply = await request(pathOf("seals"), { seals: earlier.map((one) => one.seal) }).catch(() => null);
  unchecked = !reply;
  const isLost = (one) => reply?.missing.includes(one.seal);
  update(key, ({ seen, lost }) => ({ seen: seen.filter((one) => !isLost(one)), lost: lost ?? earlier.find(isLost) }));
}
