// The Resolve page. The form and the dice are all that it holds; the address, the odds and the outcome follow.

import { diceSoFar, onDice, reveal } from "./dice.js";
import { attempt, byId, clearProblems, fetchText, on, oneAtATime, redraw, showProblem, swap, values } from "./page.js";

const DICE = ["_ask", "_seed", "_roll", "_faces"];
const form = byId("inputs");
const outcome = byId("outcome");
const page = location.pathname;
const hasDice = Boolean(byId("real-dice"));
const only = (query, names) => new URLSearchParams([...query].filter(([name]) => names.includes(name)));

// The dice as they were last entered. A half-typed input may not fit them, so each edit starts from these.
let entered = only(new URLSearchParams(location.search), DICE);
let latest;

function keepAddress() {
  const dice = hasDice ? diceSoFar() : [];
  history.replaceState(null, "", `${page}?${new URLSearchParams([...values(form), ...dice])}`);
}

async function resolve(dice) {
  const mine = (latest = Symbol());
  const html = await fetchText(`${page}/outcome?${values(form)}&${dice}`).catch((error) => {
    if (mine === latest) throw error;
  });
  if (mine !== latest) return;
  swap(html);
  if (!dice.has("_seed") && diceSoFar().has("_seed")) dice.set("_seed", diceSoFar().get("_seed"));
  keepAddress();
}

async function enter(dice) {
  entered = dice;
  outcome.classList.add("stale");
  await resolve(dice);
  // What the rules refused is no longer entered.
  if (dice === entered && byId("faces")) entered = diceSoFar();
}

function forgetDice() {
  latest = null;
  entered = new URLSearchParams();
  outcome.replaceChildren();
  keepAddress();
}

const followOutcome = oneAtATime(async (overtaken) => {
  if (hasDice && !entered.size) return;
  try {
    await resolve(entered);
    if (overtaken()) outcome.classList.add("stale");
    else if (!byId("odds")) clearProblems(form);
  } catch (error) {
    if (!overtaken()) showProblem(form, error);
  }
});

const followOdds = oneAtATime(async (overtaken) => {
  if (!byId("odds")) return;
  byId("odds").classList.add("stale");
  try {
    const html = await fetchText(`${page}/odds?${values(form)}`);
    if (overtaken()) return;
    clearProblems(form);
    swap(html);
  } catch (error) {
    if (overtaken()) return;
    swap(`<div id="odds"></div>`);
    byId("gist")?.replaceChildren(error.message);
    showProblem(form, error);
  }
});

function changed(control) {
  keepAddress();
  followOdds();
  if (!form.contains(control)) return;
  latest = null;
  outcome.classList.toggle("stale", outcome.childElementCount > 0);
  followOutcome();
}

on("input", "#inputs, #question", (_, { target }) => changed(target));
on("change", ":is(#inputs, #question) :is(select, [type=radio], [list])", async () => {
  const before = `${values(form)}`;
  await redraw(page, form);
  if (before !== `${values(form)}`) keepAddress();
});

on("submit", "#inputs", (_, { submitter }) =>
  attempt(form, () => enter(only(values(form, submitter), DICE)).then(() => reveal())),
);
// Enter rolls only while there are no dice to lose.
on("keydown", ":is(#inputs, #question) input", (input, event) => {
  if (event.key === "Enter" && ((hasDice && entered.size) || !form.contains(input))) event.preventDefault();
});

onDice({ proceed: enter, cancel: forgetDice });
on("input", "#faces", () => {
  entered = diceSoFar();
  keepAddress();
});

// On a phone, the game's actions are one row that scrolls.
const tab = document.querySelector(".siblings [aria-current]");
tab?.parentElement.scrollTo({ left: tab.offsetLeft - innerWidth / 3 });

const isShared = entered.size > 0;
followOutcome().then(() => isShared && outcome.childElementCount && reveal());
followOdds();
