// Practice on a question page: one shuffled question at a time, against a clock, with the marks kept in the browser.
"use strict";

{
  const KEY = "split-decisions-quiz";
  const FORMAT_VERSION = 1;
  const RETURN_AFTER = 3; // A missed question comes back this many questions later, as in the terminal's quiz.

  const answerOf = (question) => question.querySelector("details[data-question]");
  const idOf = (question) => answerOf(question).dataset.question;
  const questions = [...document.querySelectorAll(".bd-article > section > section")];
  const page = questions[0].parentElement;

  questions[0].insertAdjacentHTML(
    "beforebegin",
    `<div class="quiz">
      <p role="status"></p>
      <div class="quiz-buttons quiz-idle">
        <button data-do="all">Practise, shuffled</button>
        <button data-do="missed">Practise the missed</button>
        <button data-do="forget">Forget my marks</button>
      </div>
    </div>`,
  );
  page.insertAdjacentHTML(
    "beforeend",
    `<div class="quiz quiz-buttons quiz-running">
      <span role="timer" aria-label="Time on this question"></span>
      <button data-do="reveal">Show the answer</button>
      <button data-do="knew">I knew it</button>
      <button data-do="miss">I missed it</button>
      <button data-do="skip">Skip</button>
      <button data-do="stop">Stop</button>
    </div>`,
  );
  const button = (name) => page.querySelector(`.quiz [data-do="${name}"]`);
  const status = page.querySelector(".quiz [role=status]");
  const timer = page.querySelector(".quiz [role=timer]");

  let marks = {}; // "known" or "missed", by question id, for every page.
  let saving = true;
  let queue = [];
  let missedNow = new Set();
  let clock;

  // Release 0.2 saved one question as id2, and three as id1, where "known" may be true of only one of them.
  function withOwnIds({ id1, id2, ...others }) {
    const shared = id1 === "missed" ? ["fleiss-by-hand", "labels-from-the-review-queue", "ten-minutes-left"] : [];
    return { ...Object.fromEntries(shared.map((id) => [id, id1])), ...(id2 && { "strengths-by-hand": id2 }), ...others };
  }

  // A record that is damaged or from a later release is left as it is, and the marks last only for this visit.
  function load() {
    if (!saving) return;
    try {
      const record = JSON.parse(localStorage.getItem(KEY)) ?? { format_version: FORMAT_VERSION, marks: {} };
      saving = record.format_version === FORMAT_VERSION && record.marks.constructor === Object;
      if (saving) marks = withOwnIds(record.marks);
    } catch {
      saving = false;
    }
  }

  function changeMarks(change) {
    load(); // Another tab may have marked questions since.
    change();
    try {
      if (saving) localStorage.setItem(KEY, JSON.stringify({ format_version: FORMAT_VERSION, marks }));
    } catch {
      saving = false;
    }
  }

  const marked = (mark) => questions.filter((question) => marks[idOf(question)] === mark);

  function shuffled(items) {
    const keyed = items.map((item) => [Math.random(), item]);
    return keyed.sort((first, second) => first[0] - second[0]).map((pair) => pair[1]);
  }

  function startClock() {
    const started = Date.now();
    const tick = () => {
      const seconds = Math.floor((Date.now() - started) / 1000);
      timer.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
    };
    tick();
    clock = setInterval(tick, 250);
  }

  function showMarkButtons(revealed) {
    button("reveal").hidden = revealed;
    button("knew").hidden = button("miss").hidden = !revealed;
  }

  function show() {
    const [current] = queue;
    const [known, missed] = [marked("known").length, marked("missed").length];
    clearInterval(clock);
    page.classList.toggle("practising", Boolean(current));
    for (const question of questions) {
      question.hidden = Boolean(current) && question !== current;
      question.dataset.mark = marks[idOf(question)] ?? "";
    }
    button("missed").disabled = !missed;
    button("forget").disabled = !known && !missed;
    status.textContent =
      (current
        ? `${queue.length} to go. Answer aloud, in about a minute.`
        : `${known} known, ${missed} missed and ${questions.length - known - missed} not tried.`) +
      (saving ? "" : " Your marks cannot be saved in this browser, so they last until you leave the page.");
  }

  function ask(next) {
    queue = next;
    for (const fold of page.querySelectorAll("details")) fold.open = false;
    show();
    showMarkButtons(false);
    const focus = queue.length ? queue[0].querySelector("h2") : button("all");
    if (queue.length) {
      focus.tabIndex = -1;
      startClock();
    }
    focus.focus({ preventScroll: true });
    scrollTo({ top: 0, behavior: "instant" });
  }

  function start(chosen) {
    missedNow = new Set();
    ask(shuffled(chosen));
  }

  const actions = {
    all: () => start(questions),
    missed: () => start(marked("missed")),
    forget() {
      if (!confirm("Forget your marks for the questions on this page?")) return;
      changeMarks(() => questions.forEach((question) => delete marks[idOf(question)]));
      ask([]);
    },
    reveal() {
      answerOf(queue[0]).open = true;
      answerOf(queue[0]).querySelector("summary").focus();
    },
    knew() {
      // Only a first try counts: repeating an answer that you have just read is not knowing it.
      if (!missedNow.has(queue[0])) changeMarks(() => (marks[idOf(queue[0])] = "known"));
      ask(queue.slice(1));
    },
    miss() {
      const [current, ...rest] = queue;
      missedNow.add(current);
      changeMarks(() => (marks[idOf(current)] = "missed"));
      rest.splice(RETURN_AFTER, 0, current);
      ask(rest);
    },
    skip: () => ask(queue.slice(1)),
    stop: () => ask([]),
  };
  for (const [name, action] of Object.entries(actions)) button(name).addEventListener("click", action);

  for (const question of questions) {
    answerOf(question).addEventListener("toggle", (event) => {
      if (question !== queue[0] || !event.target.open) return;
      clearInterval(clock);
      showMarkButtons(true);
    });
  }

  // A link to another question, in the contents list for example, needs the whole page back.
  document.addEventListener("click", (event) => {
    if (queue.length && event.target.closest(".page-toc a")) ask([]);
  });

  load();
  show();
}
