// Making elements. Text is only ever appended as text.

export const byId = (id) => document.getElementById(id);

function filled(made, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else if (name === "style") Object.assign(made.style, value);
    else if (name.startsWith("aria-") ? value != null : value != null && value !== false) {
      made.setAttribute(name, value);
    }
  }
  made.append(...present(rest));
  return made;
}

const present = (children) => children.flat(3).filter((child) => child || child === 0);

// h("p.quiet", { title }, "text", child): the attributes may be left out, and so may any child.
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  if (classes.length) made.className = classes.join(" ");
  return filled(made, rest);
}

export function svg(tag, ...rest) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), rest);
}

// The focus stays with whichever element has its `data-key` afterwards.
function keepingFocus(parent, work) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  work();
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function redraw(parent, ...children) {
  keepingFocus(parent, () => parent.replaceChildren(...present(children)));
}

function match(old, fresh) {
  if (old.nodeName !== fresh.nodeName) return old.replaceWith(fresh);
  if (old instanceof Text) return old.data === fresh.data || (old.data = fresh.data);
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const name of fresh.getAttributeNames()) {
    const value = fresh.getAttribute(name);
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  Object.assign(old, { onclick: fresh.onclick, key: fresh.key });
  matchChildren(old, [...fresh.childNodes]);
}

function matchChildren(parent, wanted) {
  const old = [...parent.childNodes];
  for (const child of old.slice(wanted.length)) child.remove();
  for (const [place, child] of wanted.entries()) {
    if (!old[place]) parent.append(child);
    else if (child !== old[place]) match(old[place], child instanceof Node ? child : new Text(child));
  }
}

// Like `redraw`, but it alters only what differs, which leaves the browser far less to lay out and
// paint. The children are mere patterns, and so cannot be fields or have any handler but a click's.
export function patch(parent, ...children) {
  keepingFocus(parent, () => matchChildren(parent, present(children)));
}

// Scrolls a box, and not the page around it.
export function reveal(box, child) {
  const [outer, inner] = [box.getBoundingClientRect(), child.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - Math.max(outer.height - inner.height, 0) / 2;
  }
}
