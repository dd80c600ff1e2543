// A scene's openings. Each has a field of corners, which the handles on the picture edit.

import { makeMovable, putAt } from "./handles.js";

const CORNERS = ["top left", "top right", "bottom right", "bottom left"];
const NEW_OPENING = [[0.4, 0.35], [0.6, 0.35], [0.6, 0.65], [0.4, 0.65]];
// Of the picture's long side.
const LOUPE_SHARE = 0.04;

const form = document.getElementById("corners");
const [picture, handles, loupe] = form.querySelector(".canvas").children;
const outlines = document.getElementById("outlines");
const list = form.querySelector(".openings");
const size = [picture.viewBox.baseVal.width, picture.viewBox.baseVal.height];

const inPixels = (point) => point.map((share, axis) => Number((share * size[axis]).toFixed(1)));

// Null while the field holds anything but four corners.
function cornersIn(field) {
  const numbers = (field.value.match(/-?[\d.]+/g) ?? []).map(Number);
  if (numbers.length !== 8 || numbers.some(Number.isNaN)) return null;
  return CORNERS.map((_, n) => [numbers[2 * n] / size[0], numbers[2 * n + 1] / size[1]]);
}

function magnify(point) {
  const side = LOUPE_SHARE * Math.max(...size);
  const [x, y] = inPixels(point);
  loupe.setAttribute("viewBox", `${x - side / 2} ${y - side / 2} ${side} ${side}`);
  loupe.classList.toggle("aside", point[0] < 0.5);
}

function enableOpening(item, number) {
  const field = item.querySelector("input");
  const outline = document.createElementNS(picture.namespaceURI, "polygon");
  let corners = cornersIn(field) ?? NEW_OPENING;

  function draw() {
    outline.setAttribute("points", corners.map(inPixels).join(" "));
    own.forEach((handle, n) => putAt(handle, corners[n]));
  }

  function change(to) {
    corners = to;
    field.value = corners.map(inPixels).join(" ");
    draw();
  }

  const own = CORNERS.map((name, n) => {
    const handle = Object.assign(document.createElement("button"), { type: "button" });
    handle.className = "handle";
    handle.ariaLabel = `Opening ${number}, ${name} corner`;
    handle.addEventListener("focus", () => magnify(corners[n]));
    makeMovable(handle, {
      picture,
      step: size.map((side) => 1 / side),
      read: () => corners[n],
      write(point) {
        change(corners.with(n, point));
        magnify(point);
      },
    });
    return handle;
  });

  field.ariaLabel = `Corners of opening ${number}`;
  field.addEventListener("input", () => {
    corners = cornersIn(field) ?? corners;
    draw();
  });
  item.querySelector("[data-removes]").addEventListener("click", () => {
    [item, outline, ...own].forEach((element) => element.remove());
    document.getElementById("add-opening").focus();
  });
  outlines.append(outline);
  handles.append(...own);
  change(corners);
  return own;
}

let count = 0;
for (const item of list.children) enableOpening(item, ++count);
document.getElementById("add-opening").addEventListener("click", () => {
  list.append(form.querySelector("template").content.cloneNode(true));
  enableOpening(list.lastElementChild, ++count)[0].focus();
});
