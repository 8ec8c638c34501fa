// What this page knows and has chosen, and giving commands. Other modules draw it.

import { byId, h, redraw } from "../parts/dom.js";
import { button, field, form } from "./controls.js";
import { Refusal, lineOf, newKey, request } from "./server.js";

const TOAST_MILLISECONDS = 7000;

export const table = {
  // The latest event, what can be done about it, and the whole log.
  now: null,
  controls: { sheet: null, legendary: [], reactions: [], responses: [] },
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

const asLine = (words) => (typeof words === "string" ? words : lineOf(words));

// Gives the reply, or throws the refusal.
export const ask = (words, terms = {}) => request(pathOf("commands"), { line: asLine(words), ...terms });

// A hint that speaks of typing is of no use on a player's phone.
export function refusalOf(error) {
  if (!(error instanceof Refusal)) throw error;
  const moved = error.status === 409;
  return h(
    "p.refusal",
    h("b", moved ? "Someone else got there first, so nothing was recorded." : error.message),
    " ",
    moved ? "Look again." : (table.now?.referee || !/--|`/.test(error.hint)) && error.hint,
  );
}

let fading = null;
export function toast(...content) {
  redraw(byId("toast"), content);
  clearTimeout(fading);
  fading = setTimeout(toast, TOAST_MILLISECONDS);
  if (!content.length) clearTimeout(fading);
}
byId("toast").addEventListener("click", (event) => event.target.closest("button") || toast());

// Runs one thing at a time, so that a second tap does nothing. A refusal goes into `box`, with
// whatever `wayOn` then finds to offer.
let busy = false;
export async function attempt(work, box, wayOn) {
  if (busy) return null;
  busy = true;
  try {
    toast();
    box?.replaceChildren();
    return (await work()) ?? true;
  } catch (error) {
    const told = refusalOf(error);
    if (box) redraw(box, told);
    else toast(told);
    wayOn?.(error).then((offer) => offer && told.append(" ", offer));
    return null;
  } finally {
    busy = false;
  }
}

// Under table-dice: the face of a die that a command lacks, or nothing if that is called off.
function askForFace(question, sides) {
  const box = byId("asking");
  const face = field(question, "face", { type: "number", min: 1, max: sides, required: true, wide: true });
  return new Promise((answer) => {
    const enter = ({ face: shown }) => box.close(shown);
    const ending = h("div.buttons.ending", button("Cancel", () => box.close()), h("button.primary", "Enter it"));
    redraw(box, h("div.sheet", form(enter, face, ending)));
    box.returnValue = "";
    box.addEventListener("close", () => answer(box.returnValue), { once: true });
    box.showModal();
  });
}

// Safe to send twice. It asks for each die that the table must roll.
export async function record(words, seal) {
  try {
    return await ask(words, { key: newKey(), seal });
  } catch (error) {
    const [, sides] = error.message.match(/^This needs a d(\d+) /) ?? [];
    const face = sides && error.hint.startsWith("Roll it") && await askForFace(error.message, sides);
    if (!face) throw error;
    return record(`${asLine(words)} --face d${sides}=${face}`, seal);
  }
}

// What a button does. The log shows an action's result, but not what was undone or left out.
export function give(words, { seal, box, then } = {}) {
  async function override({ status }) {
    const forced = `${asLine(words)} --force`;
    const works = table.now?.referee && status === 422 && await ask(`${forced} --dry-run`).catch(() => null);
    return works && button("Do it anyway", () => give(forced, { seal, box, then }), { kind: "small" });
  }
  return attempt(async () => {
    const reply = await record(words, seal);
    const told = [/^(undo|redo|drop)/.test(asLine(words)) && reply.text, ...(reply.notes ?? [])].filter(Boolean);
    if (told.length) toast(told.map((text) => h("p", text)));
    then?.();
    return reply;
  }, box, override);
}
