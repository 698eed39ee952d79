// Two annotators who are each right with the same chance, and who err independently.
"use strict";

function agreementAt(prevalence, accuracy) {
  const observed = accuracy ** 2 + (1 - accuracy) ** 2;
  const rate = prevalence * accuracy + (1 - prevalence) * (1 - accuracy);
  const chance = rate ** 2 + (1 - rate) ** 2;
  return { observed, chance, kappa: (observed - chance) / (1 - chance) };
}

const AT_FIRST = { prevalence: 0.3, accuracy: 0.9 };

explorable("prevalence", {
  height: 290,
  sliders: {
    prevalence: ["Share of texts that are truly positive", 0.01, 0.99, 0.01, AT_FIRST.prevalence],
    accuracy: ["Chance that each annotator is right", 0.7, 1, 0.001, AT_FIRST.accuracy],
  },
  draw({ prevalence, accuracy }) {
    const plot = pen.plot([44, 72, 380, 246], [0, 0.25, 0.5, 0.75, 1], [0, 0.5, 1], "prevalence", "agreement");
    const here = agreementAt(prevalence, accuracy);
    const first = agreementAt(AT_FIRST.prevalence, AT_FIRST.accuracy).kappa;
    const series = [
      ["observed", "raw agreement", "orange", "thick", 90],
      ["chance", "by chance", "grey", "dashed", 230],
      ["kappa", "κ", "blue", "thick", 340],
    ];
    return [
      plot.axes,
      pen.line([plot.at(prevalence, 0), plot.at(prevalence, 1)], "grey faint"),
      plot.curve([0, 1], () => first, "green dashed"),
      pen.figure(380, 44, "κ at the start", first, "small green end"),
      series.map(([key, name, colour, stroke, x]) => [
        plot.curve(steps(0.005, 0.995, 198), (p) => agreementAt(p, accuracy)[key], `${colour} ${stroke}`),
        pen.dot(...plot.at(prevalence, here[key]), 5, `${colour} solid`),
        pen.figure(x, 22, name, here[key], colour),
      ]),
    ];
  },
});
