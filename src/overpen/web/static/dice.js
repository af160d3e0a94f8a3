// Rolling, and entering real dice as each roll is asked for.

import { attempt, byId, clearProblems, fetchText, on, oneAtATime, showProblem, swap, values } from "./page.js";

// What was sent before the first roll was asked for, and who takes it.
let pending;

/** Call `resolve` with a form's values when it is sent, and again with each roll that is entered. */
export function onRoll(selector, resolve) {
  on("submit", selector, (form, { submitter }) =>
    attempt(form, () => {
      pending = { query: values(form, submitter), resolve };
      return proceed(pending.query);
    }),
  );
}

async function proceed(query) {
  await pending.resolve(query);
  reveal();
}

on("submit", "#dice", (form, { submitter }) => {
  if (submitter.name) pending.query.set(submitter.name, submitter.value);
  const query = new URLSearchParams([...pending.query, ...values(form)]);
  // A choice of pool dice is no roll. It is kept for this action alone, and changes what is asked for next.
  if (submitter.name) return attempt(form, () => proceed(query));
  // A comma is a roll of no dice, which the server refuses with the number that it wants.
  const faces = submitter.value === "typed" ? byId("faces").value.trim() || "," : "";
  query.append("_roll", `${form.dataset.roll}:${faces}`);
  if (submitter.value === "all") query.delete("_ask");
  attempt(form, () => proceed(query));
});

/** Bring the outcome, or the question for the next roll, into sight. */
export function reveal() {
  const outcome = byId("outcome");
  // On a phone, focus on the faces would cover the keypad with the keyboard.
  const faces = matchMedia("(pointer: fine)").matches && byId("faces");
  (faces || outcome.querySelector(".headline"))?.focus({ preventScroll: true });
  outcome.parentElement.scrollTop = 0;
  const { top } = outcome.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) outcome.scrollIntoView({ block: "start" });
  byId("faces")?.form.scrollIntoView({ block: "nearest" });
}

/** A function that brings the odds up to date with the form. Until that `isReady`, errors are not shown. */
export function liveOdds(url, isReady = () => true) {
  return oneAtATime(async (overtaken) => {
    const form = byId("inputs");
    if (!byId("odds")) return;
    byId("odds").classList.add("stale");
    try {
      const html = await fetchText(`${url}?${values(form)}`);
      if (overtaken()) return;
      clearProblems(form);
      swap(html);
    } catch (error) {
      if (overtaken()) return;
      swap(`<div id="odds"></div>`);
      byId("gist")?.replaceChildren(isReady() ? error.message : "");
      if (isReady()) showProblem(form, error);
    }
  });
}

function count() {
  byId("counted").value = byId("faces").value.match(/\d+(\s*\+\s*\d+)*/g)?.length ?? 0;
}

on("input", "#faces", count);
on("click", "[data-key]", ({ dataset: { key } }) => {
  const faces = byId("faces");
  const typed = faces.value.trim();
  if (key === "back") faces.value = typed.replace(/\s*\S+$/, "");
  else faces.value = (key === "+" || typed.endsWith("+") ? typed + key : `${typed} ${key}`).trim();
  count();
});
