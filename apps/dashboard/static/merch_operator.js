// The expert's answer is a page and is stored nowhere, so the browser sends this form itself.

document.getElementById("ask")?.addEventListener("submit", (event) => {
  event.stopPropagation();
  event.submitter?.classList.add("busy");
});
