// A text box that lies over the selected cell. Enter or leaving it sends the text; Escape drops it.
function makeEditor(frame, sheet, getLive, send) {
  const input = element("input", { className: "opslib-editor", hidden: true });
  let isChanged = false;

  // Typing can begin before Python has moved the selection, so the box follows each new picture.
  function follow() {
    const { editor } = getLive();
    if (!editor || input.hidden) return;
    cover(input, editor.area, sheet);
    input.ariaLabel = editor.label;
    if (isChanged) return;
    input.value = editor.text;
    input.select();
  }

  function open(typed = "") {
    if (!getLive().editor) return;
    isChanged = typed !== "";
    Object.assign(input, { hidden: false, value: typed });
    input.focus({ preventScroll: true });
    follow();
  }

  input.oninput = () => (isChanged = true);
  input.onblur = () => {
    const { editor } = getLive();
    if (editor && isChanged) send({ type: "control", field: editor.field, value: input.value });
    isChanged = false;
    input.hidden = true;
  };
  input.onkeydown = (event) => {
    if (event.key === "Escape") isChanged = false;
    if (event.key !== "Escape" && event.key !== "Enter") return;
    event.stopPropagation();
    frame.focus({ preventScroll: true });
  };
  return { input, open, follow };
}
