// Enter on a tick box or a date would press Schedule, and close the review half done.

document.getElementById("pick")?.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
});
