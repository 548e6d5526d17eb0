// What the browser draws by itself, on a transparent overlay, without asking Python.
function holds([x, y, width, height], [pointX, pointY]) {
  return x <= pointX && pointX < x + width && y <= pointY && pointY < y + height;
}

// The areas under a point, and those that Python has linked to them.
function litAreas({ areas, links }, point) {
  const pointed = [...areas.keys()].filter((i) => point && holds(areas[i], point));
  const partners = links.flatMap((sides) => {
    const side = sides.find((members) => pointed.some((i) => members.includes(i)));
    return side ? sides.filter((other) => other !== side).flat() : [];
  });
  return [pointed, [...new Set(partners)]].map((numbers) => numbers.map((i) => areas[i]));
}

function makeOverlay() {
  const layers = ["partner", "pointed", "cursor", "held"].map((name) => `<g class="opslib-${name}"/>`);
  const [sheet] = parse(`<svg class="opslib-overlay" aria-hidden="true">${layers.join("")}<text class="opslib-tip"/></svg>`);

  function show(name, areas) {
    const layer = sheet.querySelector(`.opslib-${name}`);
    const rects = areas.map(([x, y, width, height]) => {
      return `<rect x="${x}" y="${y}" width="${width || 0.01}" height="${height || 0.01}" rx="2"/>`;
    });
    const markup = rects.join("");
    if (layer.markup !== markup) layer.innerHTML = layer.markup = markup;
  }

  function pointAt(live, point) {
    const [pointed, partners] = litAreas(live, point);
    show("pointed", pointed);
    show("partner", partners);
    const [, [x, y], words] = live.tips.find(([area]) => point && holds(area, point)) ?? [null, [0, 0], ""];
    sheet.lastChild.setAttribute("transform", `translate(${x} ${y})`);
    sheet.lastChild.textContent = words;
  }
  return { sheet, show, pointAt };
}
