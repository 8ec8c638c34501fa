// Moving through the fight: keys, buttons, the slider, and links such as #12.

import { makeChart } from "./chart.js";
import { boardAt, everyone, frames, roundStarts, valueAt } from "./frames.js";
import { byId, h, redraw } from "./parts/dom.js";
import { bylineOf, makeLog, sentenceOf } from "./parts/log.js";
import { boundsOf, makeMap } from "./parts/map.js";
import { drawOrder, momentOf } from "./parts/order.js";
import { workingsOf } from "./parts/workings.js";

const PLAY_MILLISECONDS = 1400;
// Browsers refuse a page that changes its address many times a second.
const ADDRESS_MILLISECONDS = 150;
const last = frames.length - 1;
const indexOf = new Map(frames.map((frame, index) => [`#${frame.action}`, index]));
const slider = byId("slider");
const bounds = boundsOf(everyone.flatMap(({ looks }) => looks.map(([, look]) => look)), boardAt(0).hexes);
const [log, map, drawChart] = [makeLog(byId("log"), seek), makeMap(byId("map")), makeChart(seek)];
let current = 0;
let timer = null;
let addressing = null;

function drawAction({ text, why, by, time, cards, workings }, moment) {
  const badge = (card) => h("a.badge", { href: `#amendment-${card}` }, `amendment ${card}`);
  byId("moment").textContent = moment;
  redraw(byId("sentence"), sentenceOf(text));
  byId("why").textContent = why;
  byId("byline").textContent = bylineOf(by, time);
  redraw(byId("amended"), cards.map(badge));
  redraw(byId("workings"), workingsOf(workings));
}

function trailsTo({ cast }) {
  return cast.flatMap(({ look }, id) => {
    const was = valueAt(everyone[id].looks, current - 1);
    return look?.at && was?.at && String(was.at) !== String(look.at) ? [[id, was]] : [];
  });
}

function address() {
  const write = () => history.replaceState(null, "", `#${frames[current].action}`);
  if (!addressing) write();
  clearTimeout(addressing);
  addressing = setTimeout(() => (addressing = write()), ADDRESS_MILLISECONDS);
}

function show(index) {
  current = Math.min(Math.max(index, 0), last);
  const board = boardAt(current);
  drawAction(board, momentOf(board));
  drawOrder(byId("order"), board);
  if (bounds) map.draw(board, { bounds, trails: trailsTo(board) });
  drawChart(current, board);
  log.mark(current);
  slider.value = current;
  slider.setAttribute("aria-valuetext", `Action ${frames[current].action}`);
  byId("place").textContent = `Action ${frames[current].action}`;
}

function pause() {
  clearInterval(timer);
  timer = null;
  byId("play").setAttribute("aria-pressed", "false");
}

function seek(index) {
  pause();
  show(index);
  address();
}

function playOrPause() {
  if (timer) return pause();
  seek(current === last ? 0 : current + 1);
  byId("play").setAttribute("aria-pressed", "true");
  timer = setInterval(() => {
    if (current === last) return pause();
    show(current + 1);
    address();
  }, PLAY_MILLISECONDS);
}

const moves = {
  back: () => seek(current - 1),
  forward: () => seek(current + 1),
  "round-back": () => seek(roundStarts.filter((index) => index < current).pop() ?? 0),
  "round-forward": () => seek(roundStarts.find((index) => index > current) ?? last),
  play: playOrPause,
};
for (const [id, move] of Object.entries(moves)) byId(id).addEventListener("click", move);

document.addEventListener("keydown", (event) => {
  const move = {
    ArrowLeft: event.shiftKey ? moves["round-back"] : moves.back,
    ArrowRight: event.shiftKey ? moves["round-forward"] : moves.forward,
    Home: () => seek(0),
    End: () => seek(last),
    p: playOrPause,
    P: playOrPause,
  }[event.key];
  if (!move || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  move();
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a.number");
  if (!link) return;
  event.preventDefault();
  byId("player").scrollIntoView();
  seek(indexOf.get(link.hash));
});

window.addEventListener("hashchange", () => {
  addressing = clearTimeout(addressing);
  if (indexOf.has(location.hash)) seek(indexOf.get(location.hash));
});
slider.addEventListener("input", () => seek(slider.valueAsNumber));

slider.max = last;
log.splice(0, frames);
byId("map-card").hidden = !bounds;
byId("table").classList.toggle("mapless", !bounds);
byId("player").hidden = false;
show(indexOf.get(location.hash) ?? roundStarts[0] ?? last);
