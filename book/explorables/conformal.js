// A conformal cut from made-up calibration texts, and the sets that it gives to three new texts.
"use strict";

const CONFORMAL = {
  calibration: [0.06, 0.14, 0.19, 0.24, 0.29, 0.33, 0.37, 0.42, 0.46, 0.5, 0.54, 0.58, 0.63, 0.67, 0.71, 0.76, 0.81, 0.87, 0.93],
  texts: { clear: [0.04, 0.08, 0.88], leaning: [0.1, 0.31, 0.59], unclear: [0.35, 0.25, 0.4] },
};

explorable("conformal", {
  height: 330,
  sliders: { coverage: ["Coverage asked for, in percent", 50, 100, 5, 90] },
  draw({ coverage }) {
    const { calibration, texts } = CONFORMAL;
    // Where no miss is allowed, no calibration text is low enough, and every class is in.
    const cut = [0, ...calibration][Math.floor(((calibration.length + 1) * (100 - coverage)) / 100)];
    const across = (p) => 30 + 340 * p;
    const rows = Object.entries(texts).map(([name, chances], row) => {
      const y = 150 + 54 * row;
      return [
        pen.line([[across(0), y], [across(1), y]], "grey faint"),
        chances.map((p, j) => [
          pen.dot(across(p), y, 7, p >= cut ? "orange solid" : "grey hollow"),
          pen.text(across(p), y + 16, ["−", "0", "+"][j], "bold"),
        ]),
        pen.figure(370, y - 20, `classes for the ${name} text`, chances.filter((p) => p >= cut).length, "small end", 0),
      ];
    });
    return [
      pen.text(200, 18, "19 calibration texts: the probability of the label", "small"),
      pen.line([[across(cut), 48], [across(cut), 286]], "green dashed"),
      pen.figure(across(cut) + 8, 40, "cut", cut, "green"),
      calibration.map((p) => pen.dot(across(p), 68, 5, p >= cut ? "blue solid" : "blue hollow")),
      pen.text(370, 104, "3 new texts: every class", "small bold end"),
      rows,
      pen.line([[across(0), 286], [across(1), 286]]),
      [0, 0.25, 0.5, 0.75, 1].map((p) => pen.text(across(p), 298, p, "small grey")),
      pen.text(200, 315, "the model's probability", "small grey"),
    ];
  },
});
