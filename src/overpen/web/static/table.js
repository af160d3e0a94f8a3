// The Table page. Its form and the dice so far are its only state: this sends them with each tap, shows the
// page that the server draws from them, and keeps them in the address.

import { diceSoFar, onDice, reveal } from "./dice.js";
import { morph } from "./morph.js";
import { attempt, byId, fetchText, on, oneAtATime, swap, values } from "./page.js";

const CONFLICT = 409;
const WATCH_EVERY = 1000;
const TOAST_LASTS = 5000;
const MOVED_ON = "The table had just changed, so nothing was done. Look at it as it is now, and tap again.";

const onAPhone = matchMedia("(max-width: 55.99rem)");
const dialog = byId("editing");
const shown = byId("table").dataset;
const table = { _table: values(byId("inputs")).get("_table") };
const joined = (...parts) => new URLSearchParams(parts.flatMap((part) => [...new URLSearchParams(part)]));
const state = () => joined(values(byId("inputs")), diceSoFar());
const keepInAddress = () => history.replaceState(null, "", `table?${state()}`);
const parsed = (html, id) => new DOMParser().parseFromString(html, "text/html").getElementById(id);

let toastTimer;
function toast(text, { unseen = false } = {}) {
  byId("status").className = unseen ? "unseen" : "toast";
  byId("status").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("status").replaceChildren(), TOAST_LASTS);
}
const complain = (error) => toast(error.status === CONFLICT ? MOVED_ON : error.message);

// Requests that read or write the table wait in one queue, so that no answer overtakes another.
let queue = Promise.resolve();
function queued(job) {
  const done = queue.then(() => job());
  queue = done.catch(() => {});
  return done;
}

// Nothing can be played while a tap waits for its answer, since it would not be the move that is on the screen.
let tapsWaiting = 0;
function whileBusy(job) {
  document.body.ariaBusy = String(++tapsWaiting > 0);
  return queued(job)
    .catch(complain)
    .finally(() => (document.body.ariaBusy = String(--tapsWaiting > 0)));
}

function show(html) {
  morph(byId("table"), parsed(html, "table"));
  document.dispatchEvent(new Event("swapped"));
  afterDrawing();
}

function afterDrawing() {
  keepInAddress();
  for (const fill of fillers) fill();
  // On a phone, those who can act are one row that scrolls.
  const [row, chosen] = [byId("who"), byId("who").querySelector("[aria-pressed=true]")];
  const hidden = chosen && chosen.getBoundingClientRect();
  if (hidden && (hidden.left < 0 || hidden.right > row.clientWidth)) row.scrollLeft += hidden.left - row.clientWidth / 2;
}

/** Draw the table and the move as they are now, and again if more was typed meanwhile. */
async function draw(more = {}) {
  let sent, html;
  while (sent !== `${state()}`) html = await fetchText(`table?${joined((sent = `${state()}`), more)}`);
  show(html);
}

/** Send a change, as made against a revision of the table. If that is out of date, the page catches up. */
async function write(url, body, revision = shown.revision) {
  try {
    return await fetchText(url, { method: "POST", body: joined(body, table, { _revision: revision }) });
  } catch (error) {
    if (error.status === CONFLICT) await draw();
    throw error;
  }
}

/** Play what is on the screen at this moment. The answer is the page, with the outcome or the next roll. */
function commit(url, more) {
  const [body, { revision }] = [joined(values(byId("inputs")), more), shown];
  return whileBusy(async () => {
    const html = await write(url, body, revision);
    // Nothing of a move that has been played may linger in its controls.
    if (!parsed(html, "dice")) byId("fields")?.replaceChildren();
    byId("status").replaceChildren();
    show(html);
    if (!byId("outcome")) byId("latest").scrollIntoView({ block: onAPhone.matches ? "start" : "nearest" });
    reveal(byId("outcome") ?? byId("latest"));
  });
}

/** A function that fills a region from the address that it names, whenever that has changed. */
function filler(id, meanwhile) {
  let filled = {};
  const wanted = () => byId(id)?.dataset.from;
  const fill = oneAtATime(async () => {
    const [region, from] = [byId(id), wanted()];
    if (!from || (filled.region === region && filled.from === from)) return;
    const html = await fetchText(from).catch((error) => error);
    if (from !== wanted()) return;
    filled = { region, from };
    if (!(html instanceof Error)) return swap(html);
    const note = Object.assign(document.createElement("p"), { className: "note", textContent: html.message });
    region.replaceChildren(note);
    region.classList.remove("stale");
    if (id === "odds") byId("gist")?.replaceChildren(html.message);
  });
  return () => {
    if (wanted() && (filled.region !== byId(id) || filled.from !== wanted())) {
      filled = {};
      meanwhile(byId(id));
    }
    return fill();
  };
}
const fillers = [
  filler("odds", (odds) => {
    odds.classList.add("stale");
    byId("gist")?.replaceChildren("Working out the odds…");
  }),
  filler("advice", (advice) => advice.replaceChildren()),
];

function offerAllAdvice() {
  const text = byId("advised")?.firstElementChild;
  if (text && text.scrollHeight > text.clientHeight + 2) byId("all-advice").hidden = false;
}
document.addEventListener("swapped", offerAllAdvice);
addEventListener("resize", offerAllAdvice);

async function watch() {
  await queued(async () => {
    const before = { ...shown };
    if ((await fetchText(`table/revision?${joined(table)}`)) === before.revision) return;
    await draw();
    const news = +shown.entries > +before.entries ? ".log summary" : "#latest .headline";
    toast(document.querySelector(news)?.textContent ?? "The table has changed.");
  }).catch(complain);
  setTimeout(watch, WATCH_EVERY);
}

on("click", "[data-tap]", async ({ dataset: { tap, reveals }, classList }, { detail: clicks }) => {
  const isTarget = classList.contains("target");
  await whileBusy(() => draw({ _tap: tap }));
  if (reveals !== undefined) byId("who").scrollIntoView({ block: byId("who").getBoundingClientRect().top < 0 ? "start" : "nearest" });
  // From the keyboard, the trigger would otherwise be many controls away.
  if (isTarget && !clicks) byId("trigger")?.focus();
});

// What is typed is on the screen already, and so can be played before the page has caught up with it.
const redraw = oneAtATime(() => queued(draw).catch(complain));
on("input", "#inputs, #dice", keepInAddress);
on("input", "#inputs", async () => {
  document.body.classList.add("catching-up");
  await redraw();
  document.body.classList.remove("catching-up");
});
document.addEventListener("brought", redraw);

on("submit", "#inputs", (_, { submitter }) => {
  // Enter in a box must not roll over dice that are being entered.
  if (tapsWaiting || byId("dice") || !byId("trigger")) return;
  commit("table/play", submitter?.name ? { _ask: "yes" } : {});
});

on("click", "[data-passes]", ({ dataset: { passes, asks } }, event) => {
  if (tapsWaiting || event.defaultPrevented) return;
  commit("table/next", { _passing: passes, _since: shown.revision, _ask: asks === undefined ? "" : "yes" });
});

on("click", "[data-keeps]", ({ dataset: { keeps } }, event) => {
  if (tapsWaiting || event.defaultPrevented) return;
  const body = joined(state(), { _keep: keeps });
  whileBusy(async () => show(await write("table/keep", body)));
});

onDice({
  proceed: (dice) => tapsWaiting || commit(state().has("_passing") ? "table/next" : "table/play", dice),
  cancel: () => whileBusy(() => draw({ _tap: "_cancel=yes" })),
});

// Each of these writes to the table as the tap before it left it, so that quick taps add up.
on("click", "[data-writes]", ({ id, dataset: { writes } }) =>
  whileBusy(async () => {
    const told = await write(writes, {});
    await draw();
    // The outcome says what was undone or redone, and a toast would cover its buttons.
    toast(told, { unseen: ["undo", "redo"].includes(id) });
  }),
);

on("click", "#more-log", ({ value }) => whileBusy(() => draw({ _log: value })));
on("click", "#all-advice", (button) => (button.ariaExpanded = String(button.ariaExpanded !== "true")));
on("click", "#gist", () => (byId("odds-fold").open = true));

on("click", "[data-step]", (button) => {
  const { by, low, high = Infinity } = button.parentElement.dataset;
  const box = button.parentElement.querySelector("input");
  const now = Number(box.value || box.placeholder) || 0;
  box.value = Math.min(Math.max(now + by * button.dataset.step, low), Math.max(high, now));
  box.dispatchEvent(new Event("input", { bubbles: true }));
});

// The editors.

let beforeEditing;

on("click", "[data-opens]", async (opener) => {
  const url = new URL(opener.dataset.opens, document.baseURI);
  url.searchParams.set("_table", table._table);
  const html = await fetchText(url).catch(complain);
  if (!html) return;
  const typed = dialog.open ? values(dialog.querySelector("[data-edits]")) : [];
  byId("editor").replaceChildren();
  swap(html);
  const form = dialog.querySelector("[data-edits]");
  beforeEditing = values(form);
  // A slip over the kind of a new piece loses nothing that the right kind has too.
  for (const [name, text] of typed) if (form.elements[name]?.type === "text") form.elements[name].value = text;
  if (!dialog.open) dialog.showModal();
  dialog.querySelector(".tapped")?.scrollIntoView({ block: "center" });
});

on("keydown", "svg [data-opens]", (opener, event) => {
  if (!["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  opener.dispatchEvent(new MouseEvent("click", { bubbles: true }));
});

// Each rule set has its own switches.
on("change", "[data-follows]", async (field, { target: { form } }) => {
  let sent, html;
  while (sent !== `${values(form)}`) {
    sent = `${values(form)}`;
    html = await fetchText(`${field.dataset.follows}?${joined(sent, table, { _changed: "rules" })}`).catch(complain);
  }
  if (html && form.isConnected) morph(byId("editor"), parsed(html, "editor"));
  document.dispatchEvent(new Event("swapped"));
});

// An editor sends only what was changed in it, so that it undoes nothing that happened while it was open.
on("submit", "form[data-edits]", (form, { submitter }) =>
  attempt(form, async () => {
    const body = values(form);
    const fieldOf = (name) => name.split("[")[0];
    const held = (sent, field) => `${new URLSearchParams([...sent].filter(([name]) => fieldOf(name) === field))}`;
    for (const field of new Set([...body.keys(), ...beforeEditing.keys()].map(fieldOf))) {
      if (!field.startsWith("_") && held(body, field) !== held(beforeEditing, field)) body.append("_changed", field);
    }
    if (body.has("_changed") || submitter.value) {
      const told = await queued(() => write(submitter.getAttribute("formaction") ?? form.action, body));
      await whileBusy(draw);
      toast(told);
    }
    dialog.close();
  }),
);

afterDrawing();
setTimeout(watch, WATCH_EVERY);
