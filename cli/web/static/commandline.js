// The referee's command line. What records shows in the log; what only reads opens the dialog.

import { byId, h } from "../parts/dom.js";
import { differenceOf } from "./amending.js";
import { simulateInto } from "./chances.js";
import { completing } from "./completion.js";
import { openDialog, outcomeBox } from "./controls.js";
import { attempt, record, toast } from "./table.js";

const isEmpty = (value) => value === null || value === "" || (typeof value === "object" && !Object.keys(value).length);

// Any reply, as nested lists.
function outline(value) {
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) {
    const simple = value.every((item) => typeof item !== "object");
    return simple ? value.join(", ") : h("ul.outline", value.map((item) => h("li", item && outline(item))));
  }
  if (value.text) return h("p.lines", (value.action ?? value.name) && h("b", `${value.action ?? value.name} `), value.text);
  const entries = Object.entries(value).filter(([, item]) => !isEmpty(item));
  return h("dl.outline", entries.map(([key, item]) => [h("dt", key.replaceAll("_", " ")), h("dd", outline(item))]));
}

// `drawings` has, by command, whatever draws its reply better than an outline.
export function startCommandLine(drawings) {
  const input = byId("line");
  const earlier = [];
  let back = 0;
  completing(input);

  function show(line, reply) {
    if (reply.dry_run && reply.difference) openDialog("Nothing is recorded", differenceOf(reply));
    else if (/^amend\b/i.test(line) && reply.difference) openDialog(reply.text, differenceOf(reply, "What changed"));
    else if (!reply.events) openDialog(line, (drawings[line.split(" ")[0]] ?? outline)(reply));
    else if (reply.difference || reply.dry_run || reply.notes) {
      toast([reply.text, ...(reply.notes ?? [])].map((text) => h("p", text)));
    }
  }

  byId("command").addEventListener("submit", (event) => {
    event.preventDefault();
    const line = input.value.trim();
    if (!line) return;
    const simulates = /^simulate\b/i.test(line);
    if (simulates || /\s--simulate\b/.test(line)) {
      const box = outcomeBox();
      [back, input.value] = [earlier.push(line), ""];
      openDialog(line, box);
      simulateInto(box, line, simulates ? drawings.simulate : differenceOf);
      return;
    }
    attempt(async () => {
      show(line, await record(line));
      back = earlier.push(line);
      if (input.value.trim() === line) input.value = "";
    });
  });
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    back = Math.min(Math.max(back + step, 0), earlier.length);
    input.value = earlier[back] ?? "";
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.closest("input, select, textarea, dialog")) return;
    event.preventDefault();
    input.focus();
  });
}
