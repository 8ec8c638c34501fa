// A field that completes a command, with the same candidates as the prompt.

import { h, redraw, reveal } from "../parts/dom.js";
import { request } from "./server.js";
import { pathOf } from "./table.js";

let lists = 0;

// `prefix` is the part of the line that comes before the field's text.
export function completing(input, prefix = "") {
  const id = `candidates-${lists++}`;
  const list = h("ul.candidates", { id, role: "listbox", "aria-label": "Completions", hidden: true });
  let [found, start, chosen, asked] = [[], 0, -1, null];
  const roles = { role: "combobox", "aria-controls": id, "aria-autocomplete": "list", "aria-expanded": false };
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  for (const [name, value] of Object.entries({ ...roles, ...plain })) input.setAttribute(name, value);
  input.after(list);

  function draw() {
    list.hidden = !found.length;
    input.ariaExpanded = !list.hidden;
    input.setAttribute("aria-activedescendant", chosen < 0 ? "" : `${id}-${chosen}`);
    redraw(list, found.map(({ shown, note }, place) => h(
      "li",
      { id: `${id}-${place}`, role: "option", "aria-selected": place === chosen, onmousedown: (event) => take(event, place) },
      h("b", shown), " ", h("span.quiet", note),
    )));
    if (chosen >= 0) reveal(list, list.children[chosen]);
  }

  function close() {
    [found, chosen] = [[], -1];
    draw();
  }

  async function look() {
    const text = input.value;
    if (!text) return close();
    const reply = await request(pathOf("completions", { line: prefix + text })).catch(() => null);
    if (!reply || input.value !== text || document.activeElement !== input) return;
    [found, start, chosen] = [reply.candidates, reply.start, -1];
    draw();
  }

  function take(event, place) {
    event.preventDefault();
    if (!found[place]) return;
    input.value = [...prefix + input.value].slice([...prefix].length, start).join("") + found[place].word;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  input.addEventListener("input", () => {
    found = [];
    const asking = look().finally(() => asked === asking && (asked = null));
    asked = asking;
  });
  input.addEventListener("blur", close);
  input.form?.addEventListener("submit", close);
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Tab" && !event.shiftKey && input.value && (asked || found.length)) {
      event.preventDefault();
      await asked;
      take(event, Math.max(chosen, 0));
    } else if (event.key === "Enter" && chosen >= 0) take(event, chosen);
    else if (found.length && (step || event.key === "Escape")) {
      event.preventDefault();
      event.stopImmediatePropagation();
      chosen = (Math.max(chosen, -Math.max(step, 0)) + step + found.length) % found.length;
      (step ? draw : close)();
    }
  });
}
