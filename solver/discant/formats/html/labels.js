
// Verovio places the labels, but in lifting one over a slur may put it on another, or against the staff above.
// Such a label moves to the nearest free place. Only the picture that is shown can be measured.
const SHIFTS = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6]
  .flatMap((across, _, steps) => steps.map((down) => [across / 3, down / 3]))
  .sort((a, b) => Math.hypot(...a) - Math.hypot(...b));

function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}

function shifted(box, x, y) {
  return new DOMRect(box.x + x, box.y + y, box.width, box.height);
}

// The letters fill less than the height of their line.
function lettersOf(label) {
  const { x, y, width, height } = label.getBoundingClientRect();
  return new DOMRect(x, y + height / 8, width, height * 0.75);
}

function curveBoxes(system, area) {
  return [...system.querySelectorAll(".slur path, .tie path, .tupletBracket polyline")]
    .filter((curve) => overlap(curve.getBoundingClientRect(), area))
    .flatMap((curve) => {
      const [length, matrix] = [curve.getTotalLength(), curve.getScreenCTM()];
      return Array.from({ length: Math.ceil(length / 120) }, (_, step) => {
        const { x, y } = curve.getPointAtLength(120 * step).matrixTransform(matrix);
        return new DOMRect(x - 1, y - 1, 2, 2);
      });
    });
}

function freeLabel(label) {
  const [system, box] = [label.closest(".system"), lettersOf(label)];
  const size = box.height;
  const obstacles = [
    ...curveBoxes(system, new DOMRect(box.x - 2 * size, box.y - 2 * size, box.width + 4 * size, 5 * size)),
    ...[...system.querySelectorAll("use, .stem path, .beam > polygon")].map((each) => each.getBoundingClientRect()),
    ...[...system.querySelectorAll(".dir text")].filter((other) => other !== label).map(lettersOf),
  ];
  const free = SHIFTS.find(([x, y]) => !obstacles.some((each) => overlap(each, shifted(box, x * size, y * size))));
  const unit = size / label.getScreenCTM().a;
  if (free && free !== SHIFTS[0]) label.setAttribute("transform", `translate(${free[0] * unit} ${free[1] * unit})`);
}

for (const picture of document.querySelectorAll(".families ~ .score")) {
  const observer = new ResizeObserver(() => {
    if (!picture.offsetWidth) return;
    observer.disconnect();
    picture.querySelectorAll(".dir text").forEach(freeLabel);
  });
  observer.observe(picture);
}
