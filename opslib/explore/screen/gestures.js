// The pointer on the picture: pointing, clicking, dragging, and the grips of a box.
const DRAG_PIXELS = 4; // a shorter move is still a click

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// Lays an element over an area of the picture, at whatever size that is shown.
function cover(node, area, sheet) {
  const { width, height } = sheet.viewBox.baseVal;
  const [left, top, across, down] = area.map((value, i) => `${(100 * value) / (i % 2 ? height : width)}%`);
  Object.assign(node.style, { left, top, width: across, height: down });
}

// Python says where each grip is. As elements, they bring their own cursor, and stop a finger from scrolling.
function makeGrips(sheet) {
  const once = makeOnce();
  const layer = element("div");
  function grip([name, area]) {
    const node = once(name, () => element("div", { className: "opslib-grip", grip: name }));
    node.style.cursor = { move: "move", new: "crosshair" }[name] ?? `${name}-resize`;
    cover(node, area, sheet);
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
function followPointer(stage, frame, overlay, getLive, { send, edit, letGo }) {
  let press = null;
  let tap = null; // the last press, if it did not become a drag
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

  // The listener also gets the point of the picture. A second finger, and the editor, are left alone.
  function listen(type, listener) {
    stage.addEventListener(type, (event) => {
      const toPicture = overlay.sheet.getScreenCTM().inverse();
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
      const isSecondFinger = type.startsWith("pointer") && !event.isPrimary;
      if (!isSecondFinger && !event.target.matches("input")) listener(event, [x, y]);
    });
  }

  listen("pointerdown", ({ button, pointerId, target }, start) => {
    if (button !== 0) return;
    frame.focus({ preventScroll: true, focusVisible: false }); // which first sends any typed text
    stage.setPointerCapture(pointerId);
    stage.style.cursor = target.style.cursor;
    const { box, editor } = getLive();
    press = { start, box, grip: target.grip, isOnEditor: editor && holds(editor.area, start) };
    point(start);
  });
  listen("pointermove", ({ altKey }, at) => {
    if (!press) return point(at);
    const [across, down] = [0, 1].map((axis) => Math.abs(at[axis] - press.start[axis]));
    if (!press.isDrag && Math.hypot(across, down) < DRAG_PIXELS) return;
    press.isSideways ??= across > down;
    drag(at, altKey);
  });
  // Chromium takes a quick drag for a fling, even where it may not scroll, and spends the next tap on stopping it.
  listen("touchmove", (event) => {
    const isOurs = press?.isDrag && (press.grip || press.isSideways);
    if (isOurs && event.touches.length === 1) event.preventDefault();
  });
  listen("click", () => {
    if (tap?.isOnEditor) edit();
    else if (tap) send({ type: "click", at: tap.start });
  });
  listen("dblclick", () => edit());
  for (const type of ["pointerup", "pointercancel"]) {
    listen(type, () => {
      tap = press?.isDrag ? null : press;
      press = null;
      stage.style.cursor = "";
      letGo();
    });
  }
  listen("pointerleave", () => point(null));
  listen("mousedown", (event) => {
    event.preventDefault(); // or JupyterLab takes the focus for the cell
    event.stopPropagation();
  });

  return { isDragging: () => Boolean(press?.isDrag), pointAgain: () => point(hover) };
}
