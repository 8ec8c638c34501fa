// Making elements. Text is only ever appended as text.

export const byId = (id) => document.getElementById(id);

function filled(made, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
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

// Replaces the children, but for those that are in place already. The focus stays with
// whichever new one has the same `data-key`.
export function redraw(parent, ...children) {
  const key = parent.contains(document.activeElement) && document.activeElement.dataset.key;
  const [old, wanted] = [[...parent.childNodes], present(children)];
  const staysPut = (child, place) => child === old[place] || !child.parentNode;
  if (old.length !== wanted.length || !wanted.every(staysPut)) parent.replaceChildren(...wanted);
  else wanted.forEach((child, place) => child === old[place] || old[place].replaceWith(child));
  if (key) parent.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

// Scrolls a box, and not the page around it.
export function reveal(box, child) {
  const [outer, inner] = [box.getBoundingClientRect(), child.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    box.scrollTop += inner.top - outer.top - Math.max(outer.height - inner.height, 0) / 2;
  }
}
