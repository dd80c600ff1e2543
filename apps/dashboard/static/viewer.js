// One artwork, large: whole, at full pixels, or its four corners. Only the last two load a master.

const CORNERS = ["top left", "top right", "bottom left", "bottom right"];
const MIDDLE = { x: 0.5, y: 0.5 };

export class Viewer {
  // The card on show, whose controls the viewer borrows. Null while it is closed.
  card = null;
  #view = "fit";

  constructor(dialog, cards) {
    Object.assign(this, { dialog, cards, stage: dialog.querySelector(".stage") });
    dialog.addEventListener("close", () => this.#close());
    dialog.addEventListener("click", ({ target }) => {
      const { view, step } = target.closest("button")?.dataset ?? {};
      if (view) this.show(this.card, view);
      if (step) this.show(cards[cards.indexOf(this.card) + Number(step)] ?? this.card);
    });
    this.#enablePointer();
  }

  show(card, view = this.#view, centre = MIDDLE) {
    const { dialog, stage } = this;
    const { number, name } = card.element.dataset;
    this.card?.element.append(this.card.controls);
    dialog.querySelector(".side").append(card.controls);
    this.card = card;
    this.#view = view;
    dialog.querySelector("h2").textContent = `${number}. ${name}`;
    dialog.querySelector("[data-position]").textContent =
      `${this.cards.indexOf(card) + 1} of ${this.cards.length}`;
    for (const button of dialog.querySelectorAll("[data-view]"))
      button.ariaPressed = String(button.dataset.view === view);
    stage.dataset.shows = view;
    stage.replaceChildren(...this.#images(centre));
    if (!dialog.open) dialog.showModal();
    stage.focus();
    // The next one is then there as soon as it is asked for.
    const next = this.cards[this.cards.indexOf(card) + 1]?.element.dataset[view === "fit" ? "fit" : "full"];
    if (next) new Image().src = next;
  }

  toggle(card, view) {
    this.show(card, this.card && this.#view === view ? "fit" : view);
  }

  // At full pixels, the arrow keys scroll the picture.
  isPanning(target) {
    return target === this.stage && this.#view === "full";
  }

  #images(centre) {
    const { name, fit, full } = this.card.element.dataset;
    if (!fit) return ["There is no picture of this artwork."];
    const image = (src, alt) => Object.assign(new Image(), { src, alt, draggable: false });
    if (this.#view === "fit") return [image(fit, name)];
    if (this.#view === "corners") return CORNERS.map((at) => image(full, `The ${at} corner`));
    const whole = image(full, `${name} at full pixels`);
    whole.onload = () =>
      this.stage.scrollTo(
        centre.x * whole.width - this.stage.clientWidth / 2,
        centre.y * whole.height - this.stage.clientHeight / 2,
      );
    return [whole];
  }

  #enablePointer() {
    const { stage } = this;
    let travelled = 0;
    stage.addEventListener("pointerdown", () => (travelled = 0));
    stage.addEventListener("pointermove", ({ buttons, pointerType, movementX, movementY }) => {
      if (!buttons || pointerType !== "mouse") return;
      travelled += Math.hypot(movementX, movementY);
      stage.scrollBy(-movementX, -movementY);
    });
    stage.addEventListener("click", ({ target, offsetX, offsetY }) => {
      if (target === stage || travelled > 4) return;
      const centre = { x: offsetX / target.width, y: offsetY / target.height };
      this.show(this.card, this.#view === "fit" ? "full" : "fit", centre);
    });
  }

  #close() {
    // The event comes late, and a quick key may have opened the viewer again.
    if (this.dialog.open || !this.card) return;
    const { element, controls, opener } = this.card;
    element.append(controls);
    this.card = null;
    this.stage.replaceChildren();
    opener.focus();
  }
}
