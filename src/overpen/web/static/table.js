// The Table page. The server draws all of it; this lines up the shot, sends changes and watches for others'.

import { liveOdds, onRoll } from "./dice.js";
import { attempt, byId, fetchText, on, swap, values } from "./page.js";

const ROLES = ["_shooter", "_target", "_cover"];
const CONFLICT = 409;
const WATCH_EVERY = 1000;
const TOAST_LASTS = 5000;

const shot = byId("inputs");
const dialog = document.querySelector("dialog");
const table = { _table: values(shot).get("_table") };
const showOdds = liveOdds("table/odds", () => values(shot).has("_target"));
let logLength = "";
let chosenAction;
let beforeEditing;
let toastTimer;

// Everything that reads or writes the table takes its turn, so that no answer overtakes another.
let queue = Promise.resolve();
function inTurn(job) {
  const done = queue.then(job);
  queue = done.catch(() => {});
  return done;
}

function toast(text) {
  byId("status").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("status").replaceChildren(), TOAST_LASTS);
}
const complain = (error) => toast(error.message);

/** Draw the table as it is now. A shot that is being typed into is left alone, but for its revision. */
async function draw(query) {
  const typed = `${values(shot)}`;
  const wanted = new URLSearchParams(query ?? typed);
  wanted.delete("_revision");
  const html = await fetchText(`table?${wanted}&_log=${logLength}`);
  const isUntouched = query || typed === `${values(shot)}`;
  swap(html, ["tools", "turns", "cards", "log", ...(isUntouched ? ["inputs"] : [])]);
  if (byId("made-against")) byId("made-against").value = byId("revision").value;
  history.replaceState(null, "", `table?${wanted}`);
  showOdds();
}

/** Send a change, and draw the table that it leaves. */
async function write(url, body) {
  body.set("_table", table._table);
  try {
    const answer = await fetchText(url, { method: "POST", body });
    await draw();
    return answer;
  } catch (error) {
    if (error.status === CONFLICT) {
      complain(error);
      await draw();
    }
    throw error;
  }
}

async function watch() {
  try {
    await inTurn(async () => {
      const revision = await fetchText(`table/revision?${new URLSearchParams(table)}`);
      if (revision === byId("revision").value) return;
      await draw();
      if (!byId("faces")) byId("outcome").replaceChildren();
      toast(document.querySelector(".log summary")?.textContent ?? "The table has changed.");
    });
  } catch (error) {
    complain(error);
  }
  setTimeout(watch, WATCH_EVERY);
}

const playing = (url) => (query) => inTurn(async () => swap(await write(url, query)));
onRoll("#inputs", playing("table/play"));
onRoll("form[data-turns]", async (query) => {
  await playing("table/next")(query);
  // What was lined up in one phase is the wrong action for the next.
  if (!document.querySelector("[data-new-phase]")) return;
  chosenAction = undefined;
  await inTurn(() => draw(table));
});

on("click", "[data-role]", ({ dataset, value, ariaPressed }, { detail: clicks }) =>
  inTurn(async () => {
    const role = `_${dataset.role}`;
    const addsTarget = role === "_target" && "several" in (byId("lined-up")?.dataset ?? {});
    const stays = ([name, piece]) => piece !== value && (name !== role || addsTarget);
    const named = [...values(shot)].filter((pair) => ROLES.includes(pair[0]) && stays(pair));
    const query = new URLSearchParams([...Object.entries(table), ...named]);
    if (ariaPressed === "false") query.append(role, value);
    if (role === "_shooter") chosenAction = undefined;
    if (chosenAction || addsTarget) query.set("_action", chosenAction ?? values(shot).get("_action"));
    if (!byId("faces")) byId("outcome").replaceChildren();
    await draw(query);
    // From the keyboard, the trigger would otherwise be every later card's buttons away.
    if (!clicks && query.has("_shooter") && query.has("_target")) byId("trigger")?.focus();
  }).catch(complain),
);

on("input", "#inputs", (_, { target }) => {
  if (target.name === "_action") {
    chosenAction = target.value;
    const kept = [...values(shot)].filter(([name]) => ["_table", "_action", ...ROLES].includes(name));
    inTurn(() => draw(kept)).catch(complain);
  } else if (target.matches("select, [type=radio]")) {
    // A choice, such as the rule set, can change the defaults of other inputs.
    inTurn(() => draw()).catch(complain);
  } else {
    showOdds();
  }
});

on("submit", "form[data-writes]", (form, { submitter }) => {
  const body = values(form, submitter);
  byId("outcome").replaceChildren();
  inTurn(() => {
    // Not before its turn: a second quick tap is made against the table that the first one leaves.
    body.set("_revision", byId("revision").value);
    return write(form.action, body);
  }).then(toast, complain);
});

on("click", "#more-log", ({ value }) => {
  logLength = value;
  inTurn(() => draw()).catch(complain);
});

on("click", "[data-opens]", async ({ dataset, id }) => {
  const url = new URL(dataset.opens, document.baseURI);
  url.searchParams.set("_table", table._table);
  try {
    const html = await fetchText(url);
    for (const fold of dialog.querySelectorAll("details")) fold.remove();
    swap(html);
    beforeEditing = values(dialog.querySelector("[data-edits]"));
    if (dialog.open) return;
    dialog.showModal();
    // Saving draws the cards afresh, so the browser cannot find its own way back.
    dialog.onclose = () => byId(id)?.focus();
  } catch (error) {
    complain(error);
  }
});

// An editor sends only what was changed in it, so that it undoes nothing that happened while it was open.
on("submit", "form[data-edits]", (form, { submitter }) =>
  attempt(form, async () => {
    const body = values(form);
    const url = submitter.getAttribute("formaction") ?? form.action;
    for (const name of new Set([...body.keys(), ...beforeEditing.keys()])) {
      if (!name.startsWith("_") && body.get(name) !== beforeEditing.get(name)) body.append("_changed", name);
    }
    if (body.has("_changed") || submitter.value) toast(await inTurn(() => write(url, body)));
    dialog.close();
  }),
);

showOdds();
setTimeout(watch, WATCH_EVERY);
