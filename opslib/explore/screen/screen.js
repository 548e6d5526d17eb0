// Puts the parts together: shows the view that Python sends, and sends back what the user does.
const KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Enter", "Home", "End", " "];
const STARTS_TYPING = /^[-\d.ni]$/i; // "n" and "i" begin nan and inf.
const NOTICES = {
  uploading: "Reading your photograph… If a cell is running, this waits for it.",
  slow: "Waiting for Python. If no cell is running, this picture is no longer live: run its cell again.",
  dead: "This picture is no longer live, because Python has stopped. Run the cells down to here again.",
};

// Inside a widget, plain keys belong to its controls: on a menu, JupyterLab would take "m" to turn the
// cell into Markdown. Running and saving still go to JupyterLab. One listener serves the whole page.
if (!window.opslibKeys) {
  window.opslibKeys = (event) => {
    const { target, key } = event;
    if (!target.closest?.(".opslib-live")) return;
    const isShortcut = event.ctrlKey || event.metaKey || (event.shiftKey && key === "Enter");
    const forJupyter = isShortcut && !/^[zy]$/i.test(key); // it would undo the cell's code
    target.toggleAttribute("data-lm-suppress-shortcuts", !forJupyter);
  };
  window.addEventListener("keydown", window.opslibKeys, true);
  // The browser has one history for the whole page, so its own undo would reach the cell too.
  const keepUndoInside = (event) => {
    const widget = document.activeElement?.closest(".opslib-live");
    if (!widget || !event.inputType.startsWith("history")) return;
    event.stopPropagation();
    if (!widget.contains(event.target)) event.preventDefault();
  };
  window.addEventListener("beforeinput", keepUndoInside, true);
}

function makeFooter(el, code) {
  const help = element("button", { ariaExpanded: "false" }, "Help");
  help.onclick = () => (help.ariaExpanded = el.classList.toggle("opslib-helping"));
  const enlarge = element("button", { hidden: !document.fullscreenEnabled }, "Full screen");
  enlarge.onclick = () => (document.fullscreenElement ? document.exitFullscreen() : el.requestFullscreen());
  el.onfullscreenchange = () => (enlarge.textContent = document.fullscreenElement ? "Leave full screen" : "Full screen");
  return element("div", { className: "opslib-footer" }, code, help, enlarge);
}

// Shift+Enter moves on to the next cell before there is any output, and so would leave it out of view.
function revealIfJustRun(el) {
  const observer = new ResizeObserver(() => {
    if (!el.offsetHeight) return;
    observer.disconnect();
    const cell = el.closest(".jp-Cell");
    if (cell?.matches(".jp-mod-active, :has(+ .jp-mod-active)")) el.scrollIntoView({ block: "nearest" });
  });
  observer.observe(el);
}

function render({ model, el }) {
  const getView = () => model.get("_view");
  const getLive = () => getView().live;
  const frame = element("div", { className: "opslib-frame", tabIndex: 0, role: "application" });
  frame.ariaLabel = "picture";
  const overlay = makeOverlay();
  const editor = makeEditor(frame, overlay.sheet, getLive, send);
  const grips = makeGrips(overlay.sheet);
  const stage = element("div", { className: "opslib-stage" }, frame, overlay.sheet, grips.layer, editor.input);
  const notice = element("p", { className: "opslib-notice", role: "status" });
  const problem = element("p", { className: "opslib-problem", role: "alert" });
  const sentence = element("p", { className: "opslib-sentence", ariaLive: "polite" });
  const messages = element("div", { className: "opslib-messages" }, notice, problem);
  const help = element("p", { className: "opslib-help" });
  const code = element("code");
  const show = makeShow(frame);
  let nextTick;

  const connection = connect(model, (status) => {
    notice.textContent = NOTICES[status] ?? "";
    el.classList.toggle("opslib-stale", status in NOTICES);
    if (status === "ready" || status === "dead") settle();
    if (status === "ready" && getView().playing) {
      nextTick = setTimeout(() => send({ type: "tick" }), getView().playing);
    }
  });

  function send(event) {
    clearTimeout(nextTick);
    connection.send(event);
  }

  // Once Python has answered every event, its own box and control values are shown again.
  function settle() {
    if (connection.isBusy()) return;
    // After the picture is painted: a new value in a text box costs the browser half a frame.
    requestAnimationFrame(() => setTimeout(() => connection.isBusy() || toolbar.draw(getView())));
    if (pointer.isDragging()) return;
    overlay.show("held", []);
    frame.classList.remove("opslib-holding");
  }

  const toolbar = makeToolbar(send, (field, file) => connection.upload(field, file, getView().max_upload));
  const pointer = followPointer(stage, frame, overlay, getLive, { send, edit: editor.open, letGo: settle });

  frame.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.ctrlKey || event.metaKey || (key === "Enter" && event.shiftKey)) return;
    if (getLive().editor && key === "F2") editor.open();
    else if (getLive().editor && STARTS_TYPING.test(key)) editor.open(key);
    else if (!KEYS.includes(key)) return;
    else if (key === " " && el.querySelector(".opslib-play")) send({ type: "play" });
    else send({ type: "key", key: event.altKey ? `Alt+${key}` : key, shift: event.shiftKey });
    event.preventDefault();
    event.stopPropagation();
  });

  let shown = {};
  function draw() {
    const view = getView();
    if (view.svg !== shown.svg) {
      show(view.svg);
      if (shown.svg && !frame.matches(".opslib-holding")) animate(frame, shown.live.places, view.live);
    }
    shown = view;
    stage.hidden = !view.svg;
    if (view.svg) overlay.sheet.setAttribute("viewBox", frame.firstElementChild.getAttribute("viewBox"));
    overlay.show("cursor", view.live.cursor ? [view.live.cursor] : []);
    grips.draw(view.live.box);
    pointer.pointAgain();
    editor.follow();
    frame.ariaDescription = help.textContent = view.keys;
    if (sentence.textContent !== view.sentence) sentence.textContent = view.sentence;
    problem.textContent = view.problem;
    code.textContent = view.code;
    settle();
  }

  el.addEventListener("keydown", ({ key }) => key === "Escape" && el.closest(".jp-Cell")?.focus());
  el.classList.add("opslib-screen");
  el.append(toolbar.bar, messages, stage, sentence, makeFooter(el, code), help);
  model.on("change:_view", draw);
  // ipywidgets marks a widget whose kernel has restarted, but anywidget takes that listener away.
  model.on("comm_live_update", () => el.classList.add("jupyter-widgets-disconnected"));
  toolbar.draw(getView());
  draw();
  revealIfJustRun(el);
  return () => clearTimeout(nextTick);
}

export default { render };
