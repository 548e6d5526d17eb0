// Shows the SVG that Python draws, and sends back pointer and key events, one at a time.
const KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter", "Home", "End", " "];

// Inside a widget, plain keys belong to its controls: on a menu, JupyterLab would take "m" to turn the cell
// into Markdown. Running and saving still go to JupyterLab. One listener serves every widget in the page.
if (!window.opslibKeys) {
  window.opslibKeys = (event) => {
    const { target, key } = event;
    if (!target.closest?.(".opslib-live")) return;
    const forJupyter = event.ctrlKey || event.metaKey || (event.shiftKey && key === "Enter");
    target.toggleAttribute("data-lm-suppress-shortcuts", !forJupyter);
    if (key === "Escape") target.closest(".jp-Cell")?.focus();
  };
  window.addEventListener("keydown", window.opslibKeys, true);
}

function render({ model, el }) {
  // Listeners live on this frame, which outlives every redraw.
  const frame = document.createElement("div");
  frame.className = "opslib-frame";
  frame.tabIndex = 0;
  frame.role = "application";
  const sentence = document.createElement("p");
  sentence.className = "opslib-sentence";
  sentence.ariaLive = "polite";
  const problem = document.createElement("p");
  problem.className = "opslib-problem";
  problem.role = "alert";
  const help = document.createElement("p");
  help.className = "opslib-help";
  const code = document.createElement("code");
  el.classList.add("opslib-screen");
  el.append(problem, frame, sentence, help, code);

  function draw() {
    const view = model.get("view");
    const decoded = new Map([...frame.querySelectorAll("image")].map((old) => [old.outerHTML, old]));
    frame.innerHTML = view.svg;
    // Keep an unchanged photograph's node, or it would flicker as it is decoded again.
    for (const image of frame.querySelectorAll("image")) image.replaceWith(decoded.get(image.outerHTML) ?? image);
    frame.hidden = !view.svg;
    frame.ariaLabel = help.textContent = view.keys;
    sentence.textContent = view.sentence;
    problem.textContent = view.problem;
    code.textContent = view.code;
  }

  const waiting = [];
  let inFlight = false;
  let patience;
  function sendNext() {
    clearTimeout(patience);
    inFlight = waiting.length > 0;
    if (!inFlight) return;
    model.send(waiting.shift());
    patience = setTimeout(() => {
      help.textContent = "Waiting for Python. If the kernel was restarted, run this cell again.";
    }, 3000);
  }
  function send(event) {
    const last = waiting.at(-1);
    if (event.type === "drag" && last?.type === "drag" && !event.first) last.at = event.at;
    else if (waiting.length < 16) waiting.push(event);
    if (!inFlight) sendNext();
  }

  let press = null;
  function point(event) {
    const toPicture = frame.firstElementChild.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPicture);
    return [x, y];
  }
  frame.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    frame.setPointerCapture(event.pointerId);
    press = { start: point(event), dragging: false };
  });
  frame.addEventListener("mousedown", (event) => {
    event.preventDefault(); // or JupyterLab takes the focus for the cell
    event.stopPropagation();
    frame.focus({ preventScroll: true });
  });
  frame.addEventListener("pointermove", (event) => {
    if (!press) return;
    const at = point(event);
    if (!press.dragging && Math.hypot(at[0] - press.start[0], at[1] - press.start[1]) < 4) return;
    send({ type: "drag", start: press.start, at, first: !press.dragging });
    press.dragging = true;
  });
  frame.addEventListener("pointerup", () => {
    if (press && !press.dragging) send({ type: "click", at: press.start });
    press = null;
  });
  frame.addEventListener("pointercancel", () => (press = null));
  frame.addEventListener("keydown", (event) => {
    if (!KEYS.includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "Enter" && event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    send({ type: "key", key: event.key, shift: event.shiftKey });
  });

  model.on("change:view", draw);
  model.on("msg:custom", () => {
    help.textContent = model.get("view").keys;
    sendNext();
  });
  draw();
}

export default { render };
