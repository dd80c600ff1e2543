// The contact sheet: one key marks an artwork and moves on to the next.

import { Viewer } from "./viewer.js";

const MARKS = { k: "keep", d: "drop", r: "redo" };
const VIEWS = { z: "full", c: "corners" };

export function enableSheet(sheet) {
  const section = sheet.closest("section");
  const cards = [...sheet.children].map((element) => ({
    element,
    opener: element.querySelector(".mat"),
    controls: element.querySelector(".controls"),
    reason: element.querySelector(".reason"),
  }));
  const viewer = new Viewer(section.querySelector(".viewer"), cards);
  const cardAt = (node) => viewer.card ?? cards.find(({ element }) => element.contains(node));

  function move(from, steps) {
    const next = cards[cards.indexOf(from) + steps] ?? from;
    if (viewer.card) return viewer.show(next);
    next.opener.focus({ preventScroll: true });
    next.element.scrollIntoView({ block: "nearest" });
  }

  function reflect({ element, controls, reason }) {
    const chosen = controls.querySelector('[name^="mark-"]:checked');
    element.dataset.mark = chosen.value;
    reason.required = chosen.value === "keep" && "overrules" in element.dataset;
    reason.placeholder = reason.required
      ? "Why overrule the check?"
      : chosen.value === "redo"
        ? "What should change? (optional)"
        : "Why? (optional)";
    reason.classList.toggle("asked", !chosen.defaultChecked || reason.value !== "");
  }

  function mark(card, choice, asksWhy) {
    const radio = card.controls.querySelector(`[value="${choice}"]:enabled`);
    if (!radio) return;
    radio.click();
    if (!asksWhy && !card.reason.required) return move(card, 1);
    card.reason.classList.add("asked");
    card.reason.focus();
  }

  function actionFor({ key, target, shiftKey }, card) {
    if (target === card.reason && key === "Enter") return () => move(card, 1);
    // Enter would otherwise save the review from inside the viewer.
    if (target.matches("input") && key === "Enter") return () => move(card, 0);
    if (target.matches('textarea, input:not([type="radio"])')) return null;
    const letter = key.toLowerCase();
    if (letter in MARKS) return () => mark(card, MARKS[letter], shiftKey);
    if (letter in VIEWS) return () => viewer.toggle(card, VIEWS[letter]);
    if (target.matches("input") || viewer.isPanning(target)) return null;
    const across = viewer.card ? 0 : getComputedStyle(sheet).gridTemplateColumns.split(" ").length;
    const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[key];
    return steps ? () => move(card, steps) : null;
  }

  section.addEventListener("keydown", (event) => {
    const card = cardAt(event.target);
    const action = card && !(event.ctrlKey || event.metaKey || event.altKey) && actionFor(event, card);
    if (!action) return;
    event.preventDefault();
    action();
  });
  section.addEventListener("input", ({ target }) => {
    const card = cardAt(target);
    // A new prompt is a redo, and the bar should count its cost.
    if (target.name.startsWith("prompt-")) {
      const mark = target.value === target.defaultValue ? "[checked]" : '[value="redo"]';
      card.controls.querySelector(`[name^="mark-"]${mark}`).checked = true;
    }
    reflect(card);
  });
  for (const card of cards) {
    card.opener.addEventListener("click", () => viewer.show(card, "fit"));
    reflect(card);
  }
  if (sheet.closest("form").dataset.stage === "art") cards[0].opener.focus({ preventScroll: true });
}
