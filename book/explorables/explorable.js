// What the explorables share. Each swaps the still in its <div class="explorable"> for controls and a live
// drawing, in the classes of drawing.css. They are plain scripts, since a browser loads no module from a file.
"use strict";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const mean = (values) => sum(values) / values.length;
const sigmoid = (z) => 1 / (1 + Math.exp(-z));
const steps = (from, to, count) => Array.from({ length: count + 1 }, (_, i) => from + ((to - from) * i) / count);

const pen = {
  text: (x, y, words, style = "") => `<text class="${style}" x="${x.toFixed(1)}" y="${y.toFixed(1)}">${words}</text>`,
  box: (x, y, w, h, style = "") =>
    `<rect class="box ${style}" x="${(x - w / 2).toFixed(1)}" y="${(y - h / 2).toFixed(1)}" ` +
    `width="${w.toFixed(1)}" height="${h.toFixed(1)}" rx="3"/>`,
  dot: (x, y, r, style = "") => `<circle class="box ${style}" cx="${x.toFixed(1)}" cy="${y.toFixed(1)}" r="${r}"/>`,
  line: (points, style = "grey") =>
    `<polyline class="line ${style}" points="${points.map((point) => point.map((v) => v.toFixed(1))).join(" ")}"/>`,
  vote: (x, y, label, r = 11) => pen.dot(x, y, r, label ? "orange" : "blue") + pen.text(x, y, label, "small"),

  // A named number. Screen readers announce these, and the tests compare them with the Python helpers.
  figure(x, y, name, value, style = "", decimals = 2) {
    const shown = Number.isNaN(value) ? "undefined" : (Number(value.toFixed(decimals)) + 0).toFixed(decimals);
    const number = `<tspan class="bold" data-figure="${name}">${shown.replace("-", "−")}</tspan>`;
    return pen.text(x, y, `${name} ${number}`, style);
  },

  // Axes in the box [left, top, right, bottom], running from each list's first tick to its last.
  plot([left, top, right, bottom], xTicks, yTicks, xName, yName) {
    const along = (ticks, value) => Math.min(Math.max((value - ticks[0]) / (ticks.at(-1) - ticks[0]), 0), 1);
    const at = (x, y) => [left + (right - left) * along(xTicks, x), bottom - (bottom - top) * along(yTicks, y)];
    const tick = (value) => String(value).replace("-", "−");
    const axes = [
      pen.line([[left, top], [left, bottom], [right, bottom]]),
      xTicks.map((x) => pen.text(at(x, 0)[0], bottom + 12, tick(x), "small grey")),
      yTicks.map((y) => pen.text(left - 6, at(0, y)[1], tick(y), "small grey end")),
      pen.text((left + right) / 2, bottom + 29, xName, "small grey"),
      pen.text(left - 22, top - 16, yName, "small grey start"),
    ];
    const curve = (xs, f, style) =>
      pen.line(xs.filter((x) => f(x) <= yTicks.at(-1)).map((x) => at(x, f(x))), style);
    return { at, axes, curve };
  },
};

// `sliders` maps a key of the state to [label, least, most, step, start]. `draw` turns the state into marks.
// A mark with data-press="..." is a button, and `press` changes the state for it.
function explorable(name, { height, sliders = {}, start = {}, draw, press }) {
  const frame = document.querySelector(`.explorable[data-name="${name}"]`);
  const still = frame.querySelector("img");
  const live = document.createElement("div");
  const controls = Object.entries(sliders).map(
    ([key, [label, min, max, step, value]]) =>
      `<label><span>${label}: <b></b></span>` +
      `<input type="range" name="${key}" min="${min}" max="${max}" step="${step}" value="${value}"></label>`,
  );
  live.innerHTML =
    `<svg class="drawing" viewBox="0 0 400 ${height}" role="${press ? "group" : "img"}"></svg>` +
    // After Back, a browser would otherwise move the sliders to where they were, and tell no script.
    `<form autocomplete="off">${controls.join("")}<button type="reset">Start again</button></form>` +
    `<p class="visually-hidden" aria-live="polite"></p>`;
  const [picture, form, spoken] = live.children;
  picture.setAttribute("aria-label", still.alt);
  let state = structuredClone(start);

  function show() {
    for (const slider of form.querySelectorAll("input")) {
      state[slider.name] = slider.valueAsNumber;
      slider.parentElement.querySelector("b").textContent = slider.value;
    }
    const card = `<rect class="paper" x="0.5" y="0.5" width="399" height="${height - 1}" rx="10"/>`;
    picture.innerHTML = [card, draw(state)].flat(Infinity).join("\n");
    const figures = [...picture.querySelectorAll("[data-figure]")];
    spoken.textContent = figures.map((figure) => `${figure.dataset.figure} ${figure.textContent}`).join(", ");
  }

  function pressed(event) {
    const target = event.target.closest("[data-press]")?.dataset.press;
    if (!target || (event.type === "keydown" && !["Enter", " "].includes(event.key))) return;
    event.preventDefault();
    press(state, target);
    show();
    picture.querySelector(`[data-press="${target}"]`).focus();
  }

  form.addEventListener("input", show);
  form.addEventListener("reset", () => {
    state = structuredClone(start);
    setTimeout(show); // The sliders move only after this event.
  });
  // The theme turns the page on an arrow key, which here should only move a slider.
  live.addEventListener("keydown", (event) => event.stopPropagation());
  picture.addEventListener("click", pressed);
  picture.addEventListener("keydown", pressed);
  show();
  (still.closest("p") ?? still).replaceWith(live);
  frame.classList.add("live");
}
