// What this page knows and has chosen, and giving commands. Other modules draw it.

import { byId, h, redraw } from "../parts/dom.js";
import { Refusal, lineOf, newKey, request } from "./server.js";

const TOAST_MILLISECONDS = 7000;

export const table = {
  // The latest event, and the whole log.
  now: null,
  lines: [],
  // The board on show, and the place of its line while that is in the past.
  board: null,
  past: null,
  // The names selected, and the move that is being put together.
  picked: [],
  draft: null,
};

const drawings = [];
export const onChange = (draw) => drawings.push(draw);
export function change(fields = {}) {
  Object.assign(table, fields);
  if (table.board) for (const draw of drawings) draw(table);
}

export const creature = (name) => table.board.cast.find((one) => one.name === name);
export const has = (what) => !table.now.system.lacks.includes(what);

export function pathOf(part, query = {}) {
  const fight = table.now?.fight ? `/fights/${encodeURIComponent(table.now.fight)}` : "";
  return `/api${fight}/${part}?${new URLSearchParams(query)}`;
}

// Gives the reply, or throws the refusal.
export function ask(words, terms = {}) {
  const line = typeof words === "string" ? words : lineOf(words);
  return request(pathOf("commands"), { line, ...terms });
}

export const record = (words, seal) => ask(words, { key: newKey(), seal });

export function refusalOf(error) {
  if (!(error instanceof Refusal)) throw error;
  const moved = error.status === 409;
  return h(
    "p.refusal",
    h("b", moved ? "Someone else got there first, so nothing was recorded." : error.message),
    " ",
    moved ? "Look again." : error.hint,
  );
}

let fading = null;
export function toast(...content) {
  redraw(byId("toast"), content);
  clearTimeout(fading);
  fading = setTimeout(toast, TOAST_MILLISECONDS);
  if (!content.length) clearTimeout(fading);
}
byId("toast").addEventListener("click", () => toast());

// Runs one thing at a time, so that a second tap does nothing. A refusal goes into `box`.
let busy = false;
export async function attempt(work, box) {
  if (busy) return null;
  busy = true;
  try {
    toast();
    box?.replaceChildren();
    return (await work()) ?? true;
  } catch (error) {
    if (box) redraw(box, refusalOf(error));
    else toast(refusalOf(error));
    return null;
  } finally {
    busy = false;
  }
}

// What a button does. The log shows an action's result, but not what was undone or left out.
export function give(words, { seal, box } = {}) {
  return attempt(async () => {
    const reply = await record(words, seal);
    const told = [reply.difference && reply.text, ...(reply.notes ?? [])].filter(Boolean);
    if (told.length) toast(told.map((text) => h("p", text)));
    return reply;
  }, box);
}
