// A point on a picture that moves by pointer or by arrow keys. Points are shares of the picture.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE_WITH_SHIFT = 10;

export function pointAt(picture, { clientX, clientY }) {
  const { left, top, width, height } = picture.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height];
}

export function putAt(handle, [x, y]) {
  // The content policy forbids style attributes in markup, and allows this.
  handle.style.left = `${100 * x}%`;
  handle.style.top = `${100 * y}%`;
}

// `step` is how far one key press goes on each axis.
export function makeMovable(handle, { picture, step, read, write }) {
  let grip = [0, 0];
  handle.addEventListener("pointerdown", (event) => {
    grip = pointAt(picture, event).map((share, axis) => share - read()[axis]);
    handle.setPointerCapture(event.pointerId);
    handle.focus({ preventScroll: true });
  });
  handle.addEventListener("pointermove", (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    write(pointAt(picture, event).map((share, axis) => within(share - grip[axis])));
  });
  handle.addEventListener("keydown", (event) => {
    const direction = ARROWS[event.key];
    if (!direction) return;
    event.preventDefault();
    const stride = event.shiftKey ? STRIDE_WITH_SHIFT : 1;
    write(read().map((share, axis) => within(share + stride * direction[axis] * step[axis])));
  });
}

export function within(value, least = 0, most = 1) {
  return Math.min(Math.max(value, least), most);
}
