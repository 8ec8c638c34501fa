// The whole log, round by round, so that Find reaches every line. It is one stop for Tab.

import { h, reveal } from "./dom.js";

const LINE_PIXELS = 40;
const MOST_IN_A_GROUP = 100;

// Who recorded something, and when by the reader's clock.
export function bylineOf(by, time) {
  const when = time && new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  const known = [by && `by ${by === "referee" ? "the referee" : by}`, when].filter(Boolean);
  return known.length ? `Recorded ${known.join(", ")}` : "";
}

const TELLING = /\b(critically hits|hits|misses|fails|makes(?= an? \w+ save)|casts [\w-]+|is (?:dead|dying))\b/;

// A row for each target, with the words that tell how it went picked out.
export function sentenceOf(text) {
  const row = (words) => words.split(TELLING).map((part, place) => (
    place % 2 ? h(/^(is|crit)/.test(part) ? "span.telling.bad" : "span.telling", part) : part
  ));
  return text.includes("\n") ? text.split("\n").map((words) => h("span.told", row(words), " ")) : row(text);
}

function logLine({ action, text, why, by, revised, passing }) {
  return h(
    passing ? "a.line.passing" : "a.line",
    { href: `#${action}`, role: "button", tabindex: -1, title: bylineOf(by) || null },
    h("span.number", action),
    h("span", sentenceOf(text), why && [" ", h("em", why)], revised && [" ", h("span.tag", "amended")]),
  );
}

// `open` is given the place of a line that is chosen.
export function makeLog(box, open) {
  const body = box.appendChild(h("div"));
  const items = [];
  let [marked, stop] = [null, null];

  function stopAt(link) {
    stop?.setAttribute("tabindex", -1);
    (stop = link)?.setAttribute("tabindex", 0);
  }
  const placeOf = (event) => items.findIndex(({ link }) => link === event.target.closest("a"));

  box.addEventListener("click", (event) => {
    if (placeOf(event) < 0) return;
    event.preventDefault();
    open(placeOf(event));
  });
  box.addEventListener("keydown", (event) => {
    if (event.key === " " && placeOf(event) >= 0) return event.preventDefault(), open(placeOf(event));
    const step = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10 }[event.key];
    if (!step || placeOf(event) < 0) return;
    event.preventDefault();
    stopAt(items[Math.min(Math.max(placeOf(event) + step, 0), items.length - 1)].link);
    stop.focus();
  });

  return {
    // Keeps so many lines, and adds these.
    splice(keep, lines) {
      for (const { link } of items.splice(keep)) {
        const group = link.parentNode;
        link.remove();
        if (!group.querySelector("a")) group.remove();
      }
      for (const line of lines) {
        const opens = items.at(-1)?.round !== line.round;
        if (opens || body.lastChild.childElementCount >= MOST_IN_A_GROUP) {
          const group = body.lastChild;
          group?.style.setProperty("--height", `${group.childElementCount * LINE_PIXELS}px`);
          const title = line.round ? `Round ${line.round}` : "Before the start";
          body.append(h("div.round", opens && h("h3", title)));
        }
        items.push({ round: line.round, link: body.lastChild.appendChild(logLine(line)) });
      }
      if (!box.contains(document.activeElement)) stopAt(items.at(-1)?.link);
    },
    mark(place) {
      if (marked === items[place]?.link) return;
      marked?.removeAttribute("aria-current");
      marked = items[place]?.link;
      if (!marked) return;
      marked.setAttribute("aria-current", "true");
      stopAt(marked);
      reveal(box, marked);
    },
  };
}
