// Getting to round one: opening a fight, bringing creatures in, and giving out the links.

import { h, redraw } from "../parts/dom.js";
import { button, choice, closeDialog, field, form, openDialog, outcomeBox, tick } from "./controls.js";
import { option, plain, request } from "./server.js";
import { ask, attempt, give, has, pathOf, record, refusalOf, table } from "./table.js";

const MOST_MONSTERS = 30;
const part = (title, ...content) => h("section", h("h3", title), content);

export function newFightForm() {
  const [box, options, systems] = [outcomeBox(), h("div.ticks"), choice("Rules", "rules", [])];
  const select = systems.lastChild;
  async function listOptions() {
    const rules = await ask(["rules", select.value]);
    redraw(options, Object.entries(rules.options).map(([name, help]) => (
      tick([h("b", name), " ", h("span.quiet", help)], `option ${name}`)
    )));
  }
  select.addEventListener("change", listOptions);
  ask(["rules"]).then((known) => {
    redraw(select, known.systems.map(({ name, title }) => h("option", { value: name }, `${name}: ${title}`)));
    return listOptions();
  });

  async function submit({ name, rules, ...ticked }) {
    const chosen = Object.keys(ticked).map((key) => key.split(" ")[1]).join(",");
    if (await give(["new", plain(name), option("rules", rules), option("option", chosen)], { box })) closeDialog();
  }
  return form(
    submit,
    h("div.fields", field("Name of the fight", "name", { wide: true, required: true, autofocus: true }), systems),
    h("details", h("summary", "Options and house rules"), options),
    box,
    h("div.buttons.ending", h("button.primary", "Open the fight")),
  );
}

const otherFights = async () => (
  table.now?.fight ? (await ask(["fights"])).fights.filter(({ name }) => name !== table.now.fight) : []
);

export async function openFights() {
  const rows = (await otherFights()).map(({ name, rules, round, ended, error }) => button(
    [h("span", name), h("span.small.quiet", error ?? `${rules}, ${ended ? "ended" : round ? `round ${round}` : "not started"}`)],
    async () => await attempt(() => ask(["use", plain(name)])) && closeDialog(),
    { kind: "move" },
  ));
  openDialog("Fights", newFightForm(), rows.length > 0 && part("Or go on with another", h("div.buttons", rows)));
}

function bestiary(add) {
  const list = h("ul.monsters");
  const [search, count] = [
    field("Search the bestiary", "search", { wide: true, type: "search", autofocus: true, placeholder: "goblin, dragon, undead…" }),
    field("How many", "count", { type: "number", min: 1, max: 99, value: 1 }),
  ];
  const secret = tick("Secret", "secret");
  const spawn = (name) => add([
    has("spawn") ? ["spawn", name] : ["add", option("monster", name)],
    count.lastChild.value > 1 && option("count", count.lastChild.value),
    secret.firstChild.checked && "--secret",
  ]);
  const input = search.lastChild;
  async function look(words) {
    const found = words.length > 1 ? await ask(["monsters", plain(words)]).catch((error) => error) : { monsters: [] };
    if (input.value.trim() !== words) return;
    redraw(list, found.monsters?.slice(0, MOST_MONSTERS).map(({ name, type, challenge, ac, hp }) => h("li", button(
      [h("b", name), h("span.small.quiet", `${type} · CR ${challenge} · AC ${ac} · ${hp} HP`), h("span.plus", "Add")],
      () => spawn(name),
    ))) ?? h("li", refusalOf(found)));
    return found.monsters?.find(({ name }, _, all) => all.length === 1 || name.toLowerCase() === words.toLowerCase());
  }
  // One search at a time, and none for what has been typed over since.
  let looking = Promise.resolve();
  input.addEventListener("input", () => {
    const words = input.value.trim();
    looking = looking.then(() => input.value.trim() === words && look(words));
  });
  async function onkeydown({ key, target }) {
    const meant = key === "Enter" && target.matches("input") && await looking;
    if (meant) spawn(meant.name).then(() => input.select());
  }
  return h("section", h("div.fields", { onkeydown }, search, count, secret), list);
}

function byHand(add) {
  const small = { size: 4, inputmode: "numeric" };
  const onSheet = (name) => table.now.system.sheet.includes(name);
  const scores = ["level", "str", "dex", "con", "int", "wis", "cha", "str-bonus", "hd"].filter(onSheet);
  async function submit({ name, pc, ...values }) {
    const options = Object.entries(values).map(([key, value]) => option(key, value));
    if (await add(["add", plain(name), pc && "--pc", options])) made.reset();
  }
  const made = form(
    submit,
    h(
      "div.fields",
      field("Name", "name", { wide: true, required: true }), field("HP", "hp", { size: 4, required: true }),
      field("AC", "ac", small), field("Weapon", "weapon", { size: 11 }), onSheet("class") && field("Class", "class", { size: 9 }),
    ),
    h("div.fields", scores.map((name) => field(name, name, { ...small, size: 3 }))),
    h("div.buttons.ending", tick("Player character", "pc", { checked: true }), h("button", "Add")),
  );
  return made;
}

// A file that is refused stays chosen, to be read again with whatever it lacked.
function upload(report) {
  const pasted = h("textarea", { rows: 3, spellcheck: "false" });
  const label = "A roster, characters from D&D Beyond or Foundry, or monsters";
  const files = field(label, null, { type: "file", multiple: true, wide: true, onchange: () => made.requestSubmit() });
  async function send({ pc, ...terms }) {
    const typed = pasted.value.trim() ? [new File([pasted.value], "the pasted text")] : [];
    for (const file of files.lastChild.files.length ? files.lastChild.files : typed) {
      const party = pc && /\.[ct]sv$/i.test(file.name) && { pc };
      const query = { name: file.name, ...terms, ...party, ...(has("--traits") && { traits: "" }) };
      if (!await report(() => request(pathOf("roster", query), file))) return;
    }
    made.reset();
  }
  pasted.addEventListener("input", () => (files.lastChild.value = ""));
  const made = form(
    send,
    h("div.fields", files, tick("A spreadsheet’s rows are player characters", "pc", { checked: true })),
    h("label.field", h("span", "Or paste a stat block"), pasted),
    h(
      "div.fields",
      field("Only these names, with commas", "only", { wide: true }),
      field("HP, if it is asked for", "hp", { size: 4 }), field("AC", "ac", { size: 4 }),
      h("button", "Read it"),
    ),
  );
  return made;
}

function enrolmentOf({ text, actions, imports = [], ignored = [], skipped = [], notes = [] }) {
  const listed = (title, items) => items.length > 0 && h("p.small", h("b", title), ` ${items.join("; ")}.`);
  return [
    h("p.good", actions?.length > 1 ? `${actions.length} creatures were added.` : imports.length ? `${imports[0].name} was added.` : text),
    imports.map(({ name, source, read, left }) => h(
      "div.imported",
      h("p", h("b", name), h("span.quiet", ` from ${source}`)),
      listed("Read:", read),
      listed("Left to the referee:", left),
    )),
    listed("Not read:", ignored),
    [...skipped, ...notes].map((note) => h("p.small.quiet", note)),
  ];
}

export async function openAdding() {
  const box = outcomeBox();
  const report = (work) => attempt(async () => redraw(box, enrolmentOf(await work())), box);
  const add = (words) => report(() => record(words));
  const earlier = (await otherFights()).map(({ name }) => name);
  const carry = () => form(
    ({ from }) => add(["add", option("from", from)]),
    h("div.fields", choice("The party of", "from", earlier), h("button", "Carry it over")),
  );
  const ways = [
    has("--monster") && ["Bestiary", bestiary(add)],
    ["From a file", upload(report)],
    ["By hand", byHand(add)],
    earlier.length > 0 && ["From another fight", carry()],
  ].filter(Boolean);
  function show(chosen) {
    for (const [place, [, way]] of ways.entries()) {
      way.hidden = place !== chosen;
      tabs[place].ariaPressed = place === chosen;
    }
  }
  const tabs = ways.map(([title], place) => button(title, () => show(place)));
  show(0);
  openDialog("Add creatures", h("div.buttons", tabs), ways.map(([, way]) => way), box);
}

// Where the players roll their own. Whoever is left blank is rolled for.
export function openInitiative() {
  const [box, { combatants }] = [outcomeBox(), table.now];
  const row = ({ name, initiative }, place) => h(
    "div.fields",
    field(name, `total ${place}`, { wide: true, type: "number", value: initiative, placeholder: "auto", autofocus: place === 0 }),
    has("--surprised") && tick("Surprised", `surprised ${place}`, { "aria-label": `${name} is surprised` }),
  );
  const begin = (values) => attempt(async () => {
    for (const [place, { name }] of combatants.entries()) {
      const [total, known] = [values[`total ${place}`], table.now.combatants.find((one) => one.name === name)];
      if (total && Number(total) !== known?.initiative) await record(["init", plain(name), total]);
    }
    await record(["start", combatants.map(({ name }, place) => values[`surprised ${place}`] && option("surprised", name))]);
    closeDialog();
  }, box);
  openDialog("Initiative", form(
    begin,
    h("div.totals", combatants.map(row)),
    box,
    h("div.buttons.ending", h("p.small.quiet", "Whoever is left blank is rolled for."), h("button.primary", "Begin round 1")),
  ));
}

// One code at a time, so that each player scans their own.
export async function openLinks() {
  const [names, card] = [h("div.buttons"), h("div.link")];
  function draw({ links }, chosen) {
    const { url, code } = links.find(({ character }) => character === chosen) ?? links[0];
    const revoke = () => attempt(async () => draw(await request("/api/revoke", { character: chosen }), chosen));
    redraw(names, links.map(({ character }) => button(
      character ?? "Only watching", () => draw({ links }, character),
      { "aria-pressed": character === chosen, "data-key": `link ${character}` },
    )));
    redraw(
      card,
      h("img", { src: code, alt: `The QR code of ${chosen ?? "the shared"} link` }),
      h(
        "div",
        h("p.sentence", chosen ? `Whoever has this link plays ${chosen}.` : "This link only watches, and shows no secrets."),
        h("a", { href: url, target: "_blank" }, url),
        url.includes("//127.0.0.1") && h("p.quiet", "No phone can reach it until the server is started with ", h("code", "--lan"), "."),
        button("Revoke it, and make a new one", revoke, { "data-key": "revoke" }),
      ),
    );
  }
  await attempt(async () => {
    draw(await request("/api/links"), null);
    openDialog("The players’ links", names, card);
  });
}
