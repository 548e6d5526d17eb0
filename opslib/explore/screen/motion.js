// An element with a key travels from where that key was in the old picture, or else from its origin.
const MOTION = { duration: 420, easing: "ease-in-out" };
const MOST_ANIMATED = 256; // more would stutter

// The transform that makes something which is drawn in one area appear in another.
function appearIn([x, y, width, height], [drawnX, drawnY, drawnWidth, drawnHeight]) {
  const scaleX = drawnWidth ? width / drawnWidth : 1;
  const scaleY = drawnHeight ? height / drawnHeight : 1;
  return `translate(${x - drawnX * scaleX}px, ${y - drawnY * scaleY}px) scale(${scaleX}, ${scaleY})`;
}

function animate(frame, oldPlaces, { places, origins }) {
  const starts = { ...origins, ...oldPlaces };
  const hasMoved = (key) => starts[key]?.some((value, i) => Math.abs(value - places[key][i]) > 0.5);
  const moving = [...frame.querySelectorAll("[data-key]")].filter((node) => hasMoved(node.dataset.key));
  const isUnwanted = matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (isUnwanted || moving.length === 0 || moving.length > MOST_ANIMATED) return;
  for (const node of moving) {
    const { key } = node.dataset;
    node.animate({ transform: [appearIn(starts[key], places[key]), "none"] }, MOTION);
  }
  // A line would point at a place that its cell has not reached yet.
  for (const wire of frame.querySelectorAll(".wire")) wire.animate({ opacity: [0, 0, 0, 1] }, MOTION);
}
