// A pack's page: its dialogs, and whichever parts of a review it has.

import { enableCrops } from "./crops.js";
import { enableOrder, enableShowcase, enableWords } from "./listing.js";
import { enableReview } from "./review.js";
import { enableSheet } from "./sheet.js";

document.addEventListener("click", ({ target }) => {
  const opener = target.closest("[data-opens]");
  if (opener) document.getElementById(opener.dataset.opens).showModal();
  target.closest("[data-closes]")?.closest("dialog").close();
});

document.querySelectorAll(".showcase").forEach(enableShowcase);
document.querySelectorAll("[data-checked-at]").forEach(enableWords);
document.querySelectorAll(".order").forEach(enableOrder);
document.querySelectorAll("#crops").forEach(enableCrops);
document.querySelectorAll(".sheet").forEach(enableSheet);
document.querySelectorAll("#review").forEach(enableReview);
