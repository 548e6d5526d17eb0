// The pointer on the picture: pointing, clicking, dragging, and the grips of a box.
const DRAG_PIXELS = 4; // a shorter move is still a click

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Python says where each grip is. As elements, they bring their own cursor, and stop a finger from scrolling.
function makeGrips(sheet) {
  const once = makeOnce();
  const layer = element("div");
  function grip([name, area]) {
    const node = once(name, () => element("div", { className: "opslib-grip", grip: name }));
    const cursor = { move: "move", new: "crosshair" }[name] ?? `${name}-resize`;
    const whole = [sheet.viewBox.baseVal.width, sheet.viewBox.baseVal.height];
    const [left, top, width, height] = area.map((value, i) => `${(100 * value) / whole[i % 2]}%`);
    Object.assign(node.style, { cursor, left, top, width, height });
    return node;
  }
  return { layer, draw: (box) => setChildren(layer, Object.entries(box?.grips ?? {}).map(grip)) };
}

// Along one axis, the start and the length of a held box. Edges that cross are swapped.
function heldSide({ box, grip, start }, at, axis) {
  const [low, high] = [box.field[axis], box.field[axis] + box.field[axis + 2]];
  const [near, length] = grip === "new" ? [start[axis], 0] : [box.area[axis], box.area[axis + 2]];
  let shift = at[axis] - start[axis];
  if (grip === "move" && box.stays_inside) shift = clamp(shift, low - near, high - near - length);
  const held = { move: "nsew", new: "se" }[grip] ?? grip;
  const ends = [near + shift * held.includes("wn"[axis]), near + length + shift * held.includes("es"[axis])];
  const [first, last] = ends.map((end) => clamp(end, low, high)).sort((a, b) => a - b);
  return [first, last - first];
}

// Listeners live on the stage, which outlives every redraw.
function followPointer(stage, frame, overlay, getLive, { send, letGo }) {
  let press = null;
  let hover = null;

  function point(at) {
    hover = at;
    overlay.pointAt(getLive(), at);
  }

  function drag(at, fine) {
    if (press.grip) {
      const [[x, width], [y, height]] = [0, 1].map((axis) => heldSide(press, at, axis));
      overlay.show("held", [[x, y, width, height]]);
      frame.classList.add("opslib-holding");
    }
    point(press.grip ? null : at);
    send({ type: "drag", grip: press.grip, start: press.start, at, fine, first: !press.isDrag });
    press.isDrag = true;
  }

  // The listener also gets the point of the picture. A second finger is ignored.
  function listen(type, listener) {
    stage.addEventListener(type, (event) => {
      const toPicture = overlay.sheet.getScreenCTM().inverse();
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
      if (event.isPrimary) listener(event, [x, y]);
    });
  }

  listen("pointerdown", ({ button, pointerId, target }, start) => {
    if (button !== 0) return;
    frame.focus({ preventScroll: true, focusVisible: false }); // which first sends any typed text
    stage.setPointerCapture(pointerId);
    stage.style.cursor = target.style.cursor;
    press = { start, box: getLive().box, grip: target.grip };
    point(start);
  });
  listen("pointermove", ({ altKey }, at) => {
    if (!press) return point(at);
    const distance = Math.hypot(at[0] - press.start[0], at[1] - press.start[1]);
    if (press.isDrag || distance >= DRAG_PIXELS) drag(at, altKey);
  });
  for (const type of ["pointerup", "pointercancel"]) {
    listen(type, () => {
      if (type === "pointerup" && press && !press.isDrag) send({ type: "click", at: press.start });
      press = null;
      stage.style.cursor = "";
      letGo();
    });
  }
  listen("pointerleave", () => point(null));
  stage.onmousedown = (event) => {
    event.preventDefault(); // or JupyterLab takes the focus for the cell
    event.stopPropagation();
  };

  return { isDragging: () => Boolean(press?.isDrag), pointAgain: () => point(hover) };
}
