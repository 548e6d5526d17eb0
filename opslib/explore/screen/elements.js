// DOM helpers, which change as little of the page as they can.
function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const parse = (markup) => element("div", { innerHTML: markup }).children;

// Gives a function that builds each thing once. An element that is kept keeps the focus, and the finger on it.
function makeOnce() {
  const built = {};
  return (key, build) => (built[key] ??= build());
}

// Like replaceChildren, but a child that stays is not taken out, which would cost it the focus.
function setChildren(parent, children) {
  const staying = new Set(children);
  for (const child of [...parent.children]) if (!staying.has(child)) child.remove();
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

// Gives a function that shows an SVG in the frame. Python writes one element on each line, and a line
// that was there before keeps its element. It is then not laid out again, and a photograph does not flicker.
function makeShow(frame) {
  let shown = new Map();
  let shownHead;

  return function show(svg) {
    const [head, ...lines] = svg.split("\n").slice(0, -1);
    if (head !== shownHead) frame.replaceChildren(...parse(head ?? ""));
    shownHead = head;
    if (!head) return;
    const kept = lines.map((line) => shown.get(line)?.shift());
    const fresh = [...parse(`<svg>${lines.filter((_, i) => !kept[i]).join("")}</svg>`)[0].children];
    const nodes = kept.map((node) => node ?? fresh.shift());
    shown = new Map(lines.map((line) => [line, []]));
    lines.forEach((line, i) => shown.get(line).push(nodes[i]));
    setChildren(frame.firstElementChild, nodes);
  };
}
