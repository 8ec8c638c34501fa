// Moving through the fight: keys, buttons, the slider, and links such as #12.

const PLAY_MILLISECONDS = 1400;
const last = frames.length - 1;
const indexOf = new Map(frames.map((frame, index) => [`#${frame.action}`, index]));
const slider = byId("slider");
const drawings = [drawSentence, drawOrder, drawLog, makeMap(), makeChart(seek)];
let current = 0;
let timer = null;

function show(index) {
  current = Math.min(Math.max(index, 0), last);
  const looks = cast.map((creature) => valueAt(creature.looks, current));
  for (const draw of drawings) draw(current, looks);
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
}

function playOrPause() {
  if (timer) return pause();
  show(current === last ? 0 : current + 1);
  byId("play").setAttribute("aria-pressed", "true");
  timer = setInterval(() => (current < last ? show(current + 1) : pause()), PLAY_MILLISECONDS);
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
  const link = event.target.closest("a.number") ?? event.target.closest("#log li")?.firstChild;
  if (!link) return;
  event.preventDefault();
  if (!link.closest("#log")) byId("player").scrollIntoView();
  seek(indexOf.get(link.hash));
});

window.addEventListener("hashchange", () => seek(indexOf.get(location.hash) ?? current));
slider.addEventListener("input", () => seek(slider.valueAsNumber));

slider.max = last;
byId("player").hidden = false;
show(indexOf.get(location.hash) ?? roundStarts[0] ?? last);
