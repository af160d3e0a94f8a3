// The Playtest page. Its address holds the question, and the form #played the totals of the fights so far.

import { ask, attempt, byId, clearProblems, fetchText, on, redraw, saveAs, showProblem, swap, values } from "./page.js";

const [form, result, reading, standing] = ["inputs", "playtest", "reading", "standing"].map(byId);
const unread = byId("fight").outerHTML;
let drawing;
let running;

const post = (body, signal) => ({ method: "POST", body, signal });
const count = (name) => Number(byId("played")?.dataset[name] ?? 0);
const isCurrent = () => byId("played")?.elements._asked.value === `${values(form)}`;

function status() {
  const so = `${count("fights").toLocaleString("en")} of ${count("wanted").toLocaleString("en")} fights`;
  if (running) return isCurrent() ? `Playing: ${so}.` : "Playing…";
  if (!byId("played")) return "No fights have been played yet.";
  if (!isCurrent()) return "These figures answer the earlier question. Play the fights again.";
  return count("fights") < count("wanted") ? `Stopped after ${so}.` : "";
}

function mark() {
  const [words, bar] = standing.children;
  words.textContent = status();
  standing.hidden = !words.textContent;
  bar.hidden = byId("stop").hidden = !running;
  if (isCurrent()) bar.value = count("fights") / count("wanted");
  else bar.removeAttribute("value");
  byId("play-on").hidden = running || !isCurrent();
  result.classList.toggle("stale", !isCurrent());
  reading.hidden = !isCurrent();
}

/** Ask for one run of fights after another. `afresh` forgets those that were played before. */
async function play({ afresh }) {
  running?.abort();
  const mine = (running = new AbortController());
  mark();
  try {
    await drawing;
    clearProblems(form);
    if (afresh) {
      history.replaceState(null, "", `playtest?${values(form)}`);
      show(await fetchText("playtest/fights", post(new URLSearchParams({ _asked: values(form) }), mine.signal)));
      swap(unread);
    }
    while (count("fights") < count("wanted")) {
      show(await fetchText("playtest/fights", post(values(byId("played")), mine.signal)));
    }
  } catch (error) {
    if (!mine.signal.aborted) showProblem(form, error, { focus: true });
  } finally {
    if (running === mine) running = null;
    mark();
  }
}

/** A table that is being read stays scrolled where it was. */
function show(html) {
  const scrolled = [...result.querySelectorAll(".scroll")].map((table) => [table.scrollLeft, table.scrollTop]);
  swap(html);
  result.querySelectorAll(".scroll").forEach((table, at) => table.scrollTo(...(scrolled[at] ?? [0, 0])));
  mark();
}

function changed() {
  history.replaceState(null, "", `playtest?${values(form)}`);
  mark();
}

on("submit", "#inputs", () => {
  play({ afresh: true });
  const { top } = byId("answer").getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("answer").scrollIntoView();
});
on("click", "#stop", () => running?.abort());
on("click", "#play-on", () => play({ afresh: false }));
on("input", "#inputs", () => {
  running?.abort();
  changed();
});
on("change", "#inputs select", () => (drawing = redraw("playtest", form).then(changed)));

const ofTheFight = (submitter) => post(new URLSearchParams([...values(byId("played")), ...values(reading, submitter)]));
const read = (submitter) => attempt(reading, async () => swap(await fetchText("playtest/fight", ofTheFight(submitter))));

on("submit", "#reading", (_, { submitter }) => read(submitter));
on("change", "#own-cell", () => read());
on("click", "#keep", () =>
  attempt(reading, async () => location.assign((await (await ask("playtest/keep", ofTheFight())).json()).next)),
);
on("click", "[data-report]", ({ dataset: { report } }) =>
  attempt(reading, async () => {
    const file = await ask(`playtest/report/${report}`, post(values(byId("played"))));
    saveAs(`${form.elements._table.value} playtest.${report}`, await file.blob());
  }),
);

play({ afresh: true });
