// The width of a prediction-powered interval, for a model whose values vary as much as the labels do.
"use strict";

const STUDY = { labels: 200, variance: 0.18 * 0.82 };

function widthAt(weight, correlation, others) {
  const ofGaps = (1 - 2 * weight * correlation + weight ** 2) / STUDY.labels;
  return 2 * 1.96 * Math.sqrt(STUDY.variance * (ofGaps + weight ** 2 / others));
}

explorable("power-tuning", {
  height: 304,
  sliders: {
    correlation: ["Correlation between the model and people", 0, 1, 0.01, 0.7],
    others: ["Messages that only the model reads", 200, 10000, 200, 3000],
  },
  draw({ correlation, others }) {
    const ticks = [[0, 0.25, 0.5, 0.75, 1], [0, 0.05, 0.1, 0.15, 0.2]];
    const plot = pen.plot([48, 86, 380, 260], ...ticks, "weight λ on the model", "width of the interval");
    const width = (weight) => widthAt(weight, correlation, others);
    const best = correlation / (1 + STUDY.labels / others);
    const [right, level] = plot.at(1, width(0));
    return [
      plot.axes,
      pen.line([plot.at(0, width(0)), [right, level]], "grey dashed"),
      pen.text(right, level + (width(0.9) > width(0) ? 11 : -11), "people alone", "small grey end"),
      plot.curve(steps(0, 1, 100), width, "blue thick"),
      pen.dot(...plot.at(best, width(best)), 5, "orange solid"),
      pen.dot(...plot.at(1, width(1)), 5, "green solid"),
      pen.figure(100, 45, "people alone", width(0), "small grey", 4),
      pen.figure(280, 45, "at a weight of 1", width(1), "small green", 4),
      pen.figure(62, 22, "best λ", best, "orange"),
      pen.figure(170, 22, "width", width(best), "blue", 3),
      pen.figure(308, 22, "worth in labels", STUDY.labels * (width(0) / width(best)) ** 2, "", 0),
    ];
  },
});
