// Which part of the map is in view. It follows the action until someone zooms or pans.

import { h } from "./dom.js";

// Pixels to a cell. Below LEGIBLE labels crowd, so only a long shot takes the view out to FAR.
const [FAR, LEGIBLE, ROOMY, NEAREST] = [14, 26, 56, 160];

export function makeCamera(sheet, onChange) {
  const view = { x: 0, y: 0, scale: LEGIBLE };
  let [whole, focus, byHand] = [null, null, false];
  let [width, height] = [0, 0];
  const fitting = (box = whole) => Math.min(width / box.width, height / box.height, ROOMY);

  function apply() {
    const [across, down] = [width / view.scale, height / view.scale];
    const box = { x: view.x - across / 2, y: view.y - down / 2, width: across, height: down };
    const seen = Object.values(box).join(" ");
    if (seen === sheet.getAttribute("viewBox")) return;
    sheet.setAttribute("viewBox", seen);
    onChange(box, view.scale);
  }

  function frame() {
    if (!whole || !width || !height) return;
    if (!byHand) {
      view.scale = Math.max(fitting(), Math.min(LEGIBLE, fitting(focus ?? whole)), focus ? FAR : LEGIBLE);
      const within = (wanted, start, length, room) => {
        const slack = Math.max(length - room / view.scale, 0) / 2;
        const middle = start + length / 2;
        return Math.min(Math.max(wanted ?? middle, middle - slack), middle + slack);
      };
      view.x = within(focus ? focus.x + focus.width / 2 : null, whole.x, whole.width, width);
      view.y = within(focus ? focus.y + focus.height / 2 : null, whole.y, whole.height, height);
    }
    apply();
  }

  function pointAt({ clientX, clientY }) {
    const { left, top } = sheet.getBoundingClientRect();
    return [
      view.x + (clientX - left - width / 2) / view.scale,
      view.y + (clientY - top - height / 2) / view.scale,
    ];
  }

  function pan(right, down) {
    [view.x, view.y, byHand] = [view.x + right / view.scale, view.y + down / view.scale, true];
    apply();
  }

  function zoom(factor, [x, y] = [view.x, view.y]) {
    const scale = Math.min(Math.max(view.scale * factor, Math.min(fitting(), LEGIBLE) / 2), NEAREST);
    const kept = view.scale / scale;
    Object.assign(view, { scale, x: x + (view.x - x) * kept, y: y + (view.y - y) * kept });
    byHand = true;
    apply();
  }

  // Everyone at once, and at a second press the action again.
  function fit() {
    byHand = !byHand && fitting() < LEGIBLE;
    const [x, y] = [whole.x + whole.width / 2, whole.y + whole.height / 2];
    Object.assign(view, { x, y, scale: fitting() });
    frame();
  }

  new ResizeObserver(([{ contentRect }]) => {
    ({ width, height } = contentRect);
    frame();
  }).observe(sheet.parentNode);

  sheet.addEventListener("wheel", (event) => {
    const pageScrolls = document.documentElement.scrollHeight > innerHeight;
    if (pageScrolls && !event.ctrlKey) return;
    event.preventDefault();
    zoom(Math.exp(-Math.min(Math.max(event.deltaY, -30), 30) / 150), pointAt(event));
  }, { passive: false });

  sheet.addEventListener("keydown", (event) => {
    const act = {
      ArrowLeft: () => pan(-60, 0), ArrowRight: () => pan(60, 0), ArrowUp: () => pan(0, -60),
      ArrowDown: () => pan(0, 60), "+": () => zoom(1.4), "=": () => zoom(1.4),
      "-": () => zoom(1 / 1.4), 0: fit,
    }[event.key];
    if (!act || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    act();
  });

  const button = (sign, label, onclick) => (
    h("button", { "aria-label": label, title: label, onclick }, sign)
  );
  sheet.after(h(
    "div.zoom",
    button("+", "Zoom in", () => zoom(1.4)),
    button("−", "Zoom out", () => zoom(1 / 1.4)),
    button("⤢", "Show everyone, or follow the action", fit),
  ));

  return {
    pointAt,
    pan,
    zoom,
    follow(bounds, action) {
      [whole, focus] = [bounds, action ?? focus];
      frame();
    },
  };
}
