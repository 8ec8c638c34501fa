// The fight's data, and how things stood at any frame. The fields follow frames.py.

const data = JSON.parse(document.getElementById("data").textContent);

const amended = new Set(data.amended);
const frames = data.frames.map(([action, round, text, why, acting, slot, waiting, blows]) => (
  { action, round, text, why, acting, slot, waiting, blows, amended: amended.has(action) }
));

function lookOf([fill, figure, band, remarks, at, span, side, ac, initiative, seated, veiled]) {
  return { fill, figure, band, remarks, at, span, side, ac, initiative, seated, veiled };
}

const cast = data.names.map((name, id) => ({
  id,
  name,
  looks: data.looks[id].map(([frame, look]) => [frame, look && lookOf(look)]),
}));

const roundStarts = [...frames.keys()].filter(
  (index) => index > 0 && frames[index].round !== frames[index - 1].round,
);

// Of [frame, value] pairs in order, the value in force at `index`.
function valueAt(changes, index) {
  let low = 0;
  let high = changes.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (changes[middle][0] <= index) low = middle + 1;
    else high = middle;
  }
  return low ? changes[low - 1][1] : null;
}

function sideClass(look) {
  return `side${look.side < 2 ? look.side : 2 + (look.side % 3)}`;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

const byId = (id) => document.getElementById(id);
