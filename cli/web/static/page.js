// What every live page shows: the order, the map, the log, the latest action and the disputes.

import { byId, h, patch, redraw } from "../parts/dom.js";
import { makeLog, sentenceOf } from "../parts/log.js";
import { drawOrder, lookOf, momentOf } from "../parts/order.js";
import { workingsOf } from "../parts/workings.js";
import { button, show } from "./controls.js";
import { follow, request } from "./server.js";
import { change, onChange, pathOf, refusalOf, table, toast } from "./table.js";

const RECENT = 3;
// As in live.css: a narrower page has tabs, and no room for the workings.
const WIDE = matchMedia("(min-width: 60.01rem)");

const unpacked = (board) => (
  { ...board, cast: board.cast.map((one) => ({ ...one, look: lookOf(one.look) })) }
);
const placeOf = (action) => (action ? table.lines.findLastIndex((line) => line.action === action) : -1);

export function showTab(name) {
  document.body.dataset.tab = name;
  for (const tab of byId("tabs").children) tab.ariaPressed = tab.dataset.tab === name;
}

// Only the latest place that is asked for is fetched, however fast the slider moves.
let [wanted, fetching] = [null, false];
async function lookAt(place) {
  wanted = place >= 0 && place < table.lines.length - 1 ? place : null;
  const hash = wanted === null ? "" : `#${table.lines[wanted].action}`;
  if (hash !== location.hash) history.replaceState(null, "", location.pathname + hash);
  if (wanted === null) return change({ past: null, board: table.now.board });
  if (fetching) return;
  fetching = true;
  try {
    for (let shown = null; wanted !== null && shown !== wanted;) {
      shown = wanted;
      const board = await request(pathOf("moment", { at: table.lines[shown].action }));
      if (wanted !== null) change({ past: shown, board: unpacked(board), draft: null });
    }
  } catch (error) {
    toast(refusalOf(error));
  } finally {
    fetching = false;
  }
}

function drawHeading({ now, board, past }, role) {
  const moment = now.ended && past === null ? "The fight has ended" : momentOf(board);
  patch(byId("moment"), past === null ? moment : `Looking back: ${moment}`);
  patch(byId("fight"), role.title?.() || now.fight);
  if (document.title !== `${now.fight} · fightlog`) document.title = `${now.fight} · fightlog`;
  document.body.classList.toggle("past", past !== null);
  const seeded = now.seeded && " · Seeded: whoever knows the seed can foresee the dice.";
  patch(byId("seal"), "Seal ", h("code", { title: now.seal }, now.seal.slice(0, 12)), seeded);
}

// A turn that merely passes is in the heading, and does not push the last deed out of sight.
let told = null;
function drawLatest({ lines, past, board }, role) {
  const deeds = [];
  for (let place = lines.length - 1; place >= 0 && deeds.length < RECENT; place--) {
    if (!lines[place].passing) deeds.unshift(lines[place]);
  }
  const line = lines[past] ?? deeds.at(-1) ?? lines.at(-1);
  if (line !== told) {
    patch(byId("sentence"), sentenceOf(line.text), line.why && [" ", h("em", line.why)]);
    patch(byId("latest-title"), `Action ${line.action}`);
    const earlier = past === null ? deeds.slice(0, -1).filter(({ round }) => round) : [];
    patch(byId("earlier"), earlier.map(({ action, text }) => button(text.replaceAll("\n", " "), () => role.open(action), { kind: "line" })));
  }
  told = line;
  if (WIDE.matches) patch(byId("workings"), workingsOf(board.workings));
  byId("slider").max = lines.length - 1;
  byId("slider").value = wanted ?? lines.length - 1;
  byId("slider").ariaValueText = `Action ${lines.at(past ?? -1).action}`;
  show(byId("live"), past !== null);
}

let disputed = null;
function drawDisputes({ now }, role) {
  if (disputed === (disputed = JSON.stringify([now.conflicts, now.contests]))) return;
  const card = (title, text, dispute) => h(
    "div.card.dispute",
    h("p", h("b", title), " ", text),
    h("div.buttons", role.closers?.(dispute) ?? button("Look", () => role.open(dispute.action))),
  );
  redraw(
    byId("disputes"),
    now.contests.map((one) => (
      card(`${one.by ?? "Someone"} contests ${one.action}:`, h("em", one.text), one)
    )),
    now.conflicts.map((one) => card(`Conflict at ${one.action}:`, `${one.reason}.`, one)),
  );
}

function showOnly(...content) {
  table.board = null;
  document.querySelector("main").hidden = true;
  document.body.classList.add("empty");
  byId("next").hidden = true;
  byId("welcome").hidden = false;
  redraw(byId("welcome"), content);
}

// A role has `open(action)` and `welcome()`, and may have `pick`, `title`, `closers` and `onNews`.
export function start(role) {
  const log = makeLog(byId("log"), (place) => role.open(table.lines[place].action));
  let [drawn, drawnAt] = [null, null];
  onChange((known) => {
    if (known.board === drawn && known.now === drawnAt) return;
    [drawn, drawnAt] = [known.board, known.now];
    drawHeading(known, role);
    drawLatest(known, role);
  });
  onChange((now) => drawDisputes(now, role));
  onChange(({ board, picked }) => drawOrder(byId("order"), board, { pick: role.pick, picked }));
  onChange(({ past }) => log.mark(past));

  function onNews(now, isFirst) {
    const [before, looked] = [table.now, table.lines[table.past]?.action];
    show(byId("connection"), false);
    now.system ??= before?.system;
    table.now = now;
    if (!now.fight) return showOnly(role.welcome());
    show(document.querySelector("main"), true);
    document.body.classList.toggle("empty", false);
    show(byId("welcome"), false);
    now.board = unpacked(now.board);
    table.lines.length = now.keep;
    for (const line of now.lines) table.lines.push(line);
    log.splice(now.keep, now.lines);
    role.onNews?.(now, isFirst);
    const same = before?.fight === now.fight;
    const here = (name) => same && now.board.cast.some((one) => one.name === name);
    table.picked = table.picked.filter(here);
    if (!here(table.draft?.actor)) table.draft = null;
    const place = placeOf(same ? looked : before ? null : Number(location.hash.slice(1)));
    if (!same) change({ past: null, board: now.board });
    if (table.past >= table.lines.length) table.past = null;
    lookAt(place);
  }

  WIDE.addEventListener("change", () => table.board && drawLatest(table, role));
  byId("slider").addEventListener("input", (event) => lookAt(event.target.valueAsNumber));
  byId("live").addEventListener("click", () => lookAt(-1));
  addEventListener("hashchange", () => table.board && lookAt(placeOf(Number(location.hash.slice(1)))));
  byId("open-latest").addEventListener("click", () => role.open(told.action));
  for (const tab of byId("tabs").children) tab.addEventListener("click", () => showTab(tab.dataset.tab));
  showTab(document.body.dataset.tab);
  follow({
    onNews,
    onControls: (controls) => change({ controls }),
    onTrouble: (text) => Object.assign(byId("connection"), { hidden: false, textContent: text }),
    onShutOut({ error, hint }) {
      byId("connection").hidden = true;
      byId("moment").textContent = "";
      showOnly(h("p.sentence", error), h("p", hint));
    },
  });
}
