// The 'Mech study, which goes on at the server whether or not this page is open.

import { ask, attempt, byId, fetchText, on, oneAtATime, showProblem, swap, values } from "./page.js";

const LOOK_EVERY = 400;
const form = byId("inputs");

const follow = oneAtATime(async () => {
  try {
    while (true) {
      swap(await fetchText("lab/study/progress"));
      const isRunning = Boolean(byId("progress"));
      byId("start")?.toggleAttribute("hidden", isRunning);
      byId("stop")?.toggleAttribute("hidden", !isRunning);
      if (!isRunning) return;
      await new Promise((resume) => setTimeout(resume, LOOK_EVERY));
    }
  } catch (error) {
    showProblem(form, error);
  }
});

on("submit", "#inputs", (_, { submitter }) =>
  attempt(form, async () => {
    await ask(`lab/study/${submitter.value}?${values(form)}`, { method: "POST" });
    follow();
  }),
);

if (byId("progress")) follow();
