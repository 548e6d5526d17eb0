// Builds the controls that Python describes.
function labelled(text, input, ...after) {
  input.ariaLabel = text;
  return element("label", {}, element("span", {}, text), input, ...after);
}

// In letters. It is roomy, so that the toolbar does not shift while a text changes.
function roomFor(text) {
  const isWords = !/\d|^-?(nan|inf)$/.test(text);
  return isWords ? 15 : Math.min(2 + 5 * text.split(",").length, 21);
}

// Each builder gives the element, and a function that brings it up to date.
const BUILDERS = {
  slider({ label }, { set }) {
    const input = element("input", { type: "range" });
    const readout = element("span", { className: "opslib-readout" });
    input.oninput = () => {
      readout.textContent = input.value;
      set(input.valueAsNumber);
    };
    function update({ min, max, step, value }) {
      Object.assign(input, { min, max, step, value });
      input.classList.toggle("opslib-long", (max - min) / step > 20);
      readout.textContent = value;
      readout.style.minWidth = `${String(max).length}ch`;
    }
    return [labelled(label, input, readout), update];
  },

  menu({ label, field }, { set }) {
    const once = makeOnce();
    const select = element("select", { name: field, onchange: () => set(select.selectedIndex) });
    function update({ options, value }) {
      setChildren(select, options.map((text, i) => once([i, text], () => new Option(text))));
      select.selectedIndex = value;
    }
    return [labelled(label, select), update];
  },

  checkbox({ label }, { set }) {
    const input = element("input", { type: "checkbox", onchange: () => set(input.checked) });
    return [element("label", {}, input, label), ({ value }) => (input.checked = value)];
  },

  // Enter, or leaving the box, sends the text, and Escape drops it.
  text({ label }, { set }) {
    const input = element("input", { type: "text", spellcheck: false });
    let isBeingTyped = false;
    function commit() {
      if (isBeingTyped) set(input.value);
      isBeingTyped = false;
    }
    function update({ value }) {
      input.defaultValue = value;
      if (!isBeingTyped) input.value = value;
      input.style.width = `${roomFor(value)}ch`;
    }
    input.oninput = () => (isBeingTyped = true);
    input.onblur = commit;
    input.onkeydown = ({ key }) => {
      if (key === "Escape") [isBeingTyped, input.value] = [false, input.defaultValue];
      if (key === "Enter") commit();
    };
    return [labelled(label, input), update];
  },

  button({ label, kind, field }, { send }) {
    const onclick = () => send({ type: kind, key: field, shift: false });
    const button = element("button", { className: `opslib-${kind}`, onclick });
    return [button, (_, { playing }) => (button.textContent = playing && kind === "play" ? "Pause" : label)];
  },

  upload({ label, field }, { upload }) {
    const input = element("input", { type: "file", accept: "image/*", hidden: true });
    input.onchange = () => {
      if (input.files.length) upload(field, input.files[0]);
      input.value = "";
    };
    const button = element("button", { onclick: () => input.click() }, label);
    return [element("span", {}, button, input), () => {}];
  },
};

function makeToolbar(send, upload) {
  const bar = element("fieldset", { className: "opslib-controls" });
  const once = makeOnce();

  function nodeFor(control, view) {
    const { kind, field, label } = control;
    const set = (value) => send({ type: "control", field, value });
    const build = () => (BUILDERS[kind] ?? BUILDERS.button)(control, { send, set, upload });
    const [node, update] = once([kind, field, label], build);
    update(control, view);
    return node;
  }

  function boxFor([name, controls], view) {
    const { group } = controls[0];
    const box = once(`box ${name}`, () => element("span", { className: "opslib-group" }));
    const title = once(`title ${name}`, () => element("b", { hidden: !group }, group));
    if (group) Object.assign(box, { role: "group", ariaLabel: group });
    setChildren(box, [title, ...controls.map((control) => nodeFor(control, view))]);
    return box;
  }
  return { bar, draw: (view) => setChildren(bar, view.toolbar.map((box) => boxFor(box, view))) };
}
