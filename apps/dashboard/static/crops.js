// Each ratio's crop, sketched as the focal point moves. Saving has the prints themselves redone.

import { makeMovable, pointAt, putAt, within } from "./handles.js";
import { announceChange } from "./review.js";

const KEY_STEP = 0.02;
const SKETCHED_MAT = 0.07;

export function enableCrops(section) {
  const panels = section.querySelectorAll(".cropping");
  const buttons = section.querySelectorAll("[data-crops]");
  for (const button of buttons)
    button.addEventListener("click", () => {
      buttons.forEach((each) => (each.ariaPressed = String(each === button)));
      panels.forEach((panel) => (panel.hidden = panel.dataset.number !== button.dataset.crops));
    });
  panels.forEach(enablePanel);
}

function enablePanel(panel) {
  const [picture, handle] = panel.querySelector(".focus-area").children;
  const focus = panel.querySelector('[name^="focus-"]');
  const clear = panel.querySelector("[data-clears-focus]");
  const ratios = [...panel.querySelectorAll(".ratios > li")];
  const fit = () => panel.querySelector('[name^="fit-"]:checked').value;
  const read = () => (focus.value ? focus.value.split(",").map(Number) : [0.5, 0.5]);
  const saved = { focus: focus.value, fit: fit(), drawings: ratios.map((li) => li.innerHTML) };

  function write(point) {
    focus.value = point.map((share) => share.toFixed(3)).join(",");
    announceChange(focus);
  }

  function draw() {
    const [across, down] = read().map((share) => Math.round(100 * share));
    putAt(handle, read());
    handle.classList.toggle("unset", !focus.value);
    clear.hidden = !focus.value;
    panel.querySelector("[data-focus-status]").textContent = focus.value
      ? `${across}% across, ${down}% down`
      : "ShopForge chooses the subject.";
    ratios.forEach((ratio, index) => {
      ratio.innerHTML = saved.drawings[index];
      if (focus.value !== saved.focus || fit() !== saved.fit) sketch(ratio, fit(), focus.value && read());
    });
  }

  makeMovable(handle, { picture, step: [KEY_STEP, KEY_STEP], read, write });
  picture.addEventListener("click", (event) => write(pointAt(picture, event).map((s) => within(s))));
  clear.addEventListener("click", () => {
    write([]);
    handle.focus();
  });
  panel.addEventListener("input", draw);
  draw();
}

function sketch(ratio, fit, focus) {
  const [sheet, frame] = ratio.querySelectorAll("svg");
  const outcome = ratio.querySelector("[data-outcome]");
  const { reason } = ratio.dataset;
  // Only the picture itself can say where an automatic crop goes, or whether it may have one.
  if (!fit && (!focus || reason === "owner")) return (outcome.textContent = "Settled when you save");
  if (fit === "border" ? reason : !fit && reason === "loss") return;

  const paper = sizeOf(sheet);
  const art = sizeOf(frame.firstElementChild);
  if (fit === "border") {
    const margin = SKETCHED_MAT * Math.min(...paper);
    const scale = Math.min(...paper.map((side, axis) => (side - 2 * margin) / art[axis]));
    const size = art.map((side) => side * scale);
    setFrame(frame, [0, 0, ...art], [...paper.map((side, axis) => (side - size[axis]) / 2), ...size]);
    outcome.textContent = "A border, matched when you save";
  } else {
    const scale = Math.max(...paper.map((side, axis) => side / art[axis]));
    const kept = paper.map((side) => side / scale);
    const start = kept.map((side, axis) =>
      within((focus ? focus[axis] : 0.5) * art[axis] - side / 2, 0, art[axis] - side),
    );
    const lost = Math.round(100 - (100 * kept[0] * kept[1]) / (art[0] * art[1]));
    setFrame(frame, [...start, ...kept], [0, 0, ...paper]);
    outcome.textContent = lost ? `Loses ${lost}%${focus ? "" : ", placed when you save"}` : "The whole picture";
  }
}

function sizeOf(element) {
  return ["width", "height"].map((name) => Number(element.getAttribute(name)));
}

function setFrame(frame, source, target) {
  frame.setAttribute("viewBox", source.join(" "));
  ["x", "y", "width", "height"].forEach((name, index) => frame.setAttribute(name, target[index]));
}
