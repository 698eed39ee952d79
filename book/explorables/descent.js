// Gradient descent from zero on BCE, with one feature and no penalty.
"use strict";

const DESCENT = { x: [0, 1, 2, 3, 4], y: [0, 1 / 3, 1 / 3, 2 / 3, 1] };

const softplus = (z) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z)));
const lossAt = ([w, b]) => mean(DESCENT.x.map((x, i) => softplus(w * x + b) - DESCENT.y[i] * (w * x + b)));

function descend(rate, count) {
  const path = [[0, 0]];
  while (path.length <= count) {
    const [w, b] = path.at(-1);
    const errors = DESCENT.x.map((x, i) => sigmoid(w * x + b) - DESCENT.y[i]);
    path.push([w - rate * mean(errors.map((error, i) => error * DESCENT.x[i])), b - rate * mean(errors)]);
  }
  return path;
}

// The loss is convex, so each ray from the lowest point crosses a level once, and halving finds where.
function contour(centre, level) {
  return steps(-1.1, 2 * Math.PI - 1.1, 360).map((angle) => {
    const along = (r) => [centre[0] + r * Math.cos(angle), centre[1] + r * Math.sin(angle)];
    let [near, far] = [0, 20];
    while (far - near > 1e-3) {
      const middle = (near + far) / 2;
      [near, far] = lossAt(along(middle)) < level ? [middle, far] : [near, middle];
    }
    return along(near);
  });
}

const BOTTOM = descend(1, 2000).at(-1);
const CONTOURS = [0.01, 0.04, 0.1, 0.17, 0.26].map((rise) => contour(BOTTOM, lossAt(BOTTOM) + rise));

explorable("descent", {
  height: 430,
  sliders: { rate: ["Learning rate", 0.1, 4, 0.1, 1.5], count: ["Steps", 0, 40, 1, 25] },
  draw({ rate, count }) {
    const path = descend(rate, count);
    const [w, b] = path.at(-1);
    const map = pen.plot([44, 58, 380, 236], [-2, 0, 2, 4, 6], [-6, -4, -2, 0, 2], "weight", "bias");
    const half = Math.ceil(Math.max(...descend(rate, 40).map(lossAt)) / 2);
    const trace = pen.plot([44, 296, 380, 388], [0, 10, 20, 30, 40], [0, half, 2 * half], "step", "loss");
    return [
      pen.figure(80, 20, "weight", w),
      pen.figure(200, 20, "bias", b),
      pen.figure(320, 20, "loss", lossAt([w, b]), "orange", 3),
      CONTOURS.map((ring) => pen.line(ring.filter(([, bias]) => bias > -6).map((point) => map.at(...point)), "blue faint")),
      map.axes,
      pen.dot(...map.at(...BOTTOM), 6, "blue hollow"),
      pen.line(path.map((point) => map.at(...point)), "orange"),
      path.map((point, i) => pen.dot(...map.at(...point), i === count ? 4.5 : 1.5, "orange solid")),
      trace.axes,
      trace.curve([0, 40], () => lossAt(BOTTOM), "blue dashed"),
      pen.line(path.map((point, i) => trace.at(i, lossAt(point))), "orange thick"),
    ];
  },
});
