// What all pages share: asking the server, putting its HTML in place, and showing what it refuses.

import { morph } from "./morph.js";

export const byId = (id) => document.getElementById(id);

class Refusal extends Error {
  constructor({ message, field }, status) {
    super(message);
    Object.assign(this, { field, status });
  }
}

/** Listen for an event on whatever matches a selector, now or later. */
export function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const match = event.target.closest?.(selector);
    if (!match) return;
    if (type === "submit") event.preventDefault();
    listener(match, event);
  });
}

/** A form's values, without the blank ones. */
export function values(form, submitter) {
  return new URLSearchParams([...new FormData(form, submitter)].filter(([, value]) => value !== ""));
}

export async function ask(url, options) {
  let response;
  try {
    response = await fetch(url, options);
  } catch {
    throw new Refusal({ message: "Overpen cannot be reached. Is overpen serve still running?" });
  }
  if (!response.ok) throw new Refusal((await response.json()).error, response.status);
  return response;
}

export const fetchText = async (url, options) => (await ask(url, options)).text();

/** Hand the user a file that the page holds. */
export function saveAs(name, blob) {
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name }).click();
}

/** Refill regions from the server's HTML: those with these ids, or else all at its top level. */
export function swap(html, ids) {
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement;
  for (const source of ids?.map((id) => fresh.getElementById(id)) ?? [...fresh.body.children]) {
    const region = byId(source?.id);
    if (!region) continue;
    const folds = [...region.querySelectorAll("details[id]")];
    region.replaceChildren(...source.childNodes);
    region.classList.remove("stale");
    for (const { id, open } of folds) byId(id)?.toggleAttribute("open", open);
  }
  if (!focused.isConnected) refocus(focused, byId(focused.id));
  document.dispatchEvent(new Event("swapped"));
}

function refocus(old, fresh) {
  fresh?.focus({ preventScroll: true });
  if (fresh?.type === "text") fresh.setSelectionRange(old.selectionStart, old.selectionEnd);
}

/** Draw a form afresh from its own values. */
export async function redraw(page, form) {
  const query = `${values(form)}`;
  const html = await fetchText(`${page}?${query}&_redraw=yes`).catch((error) => showProblem(form, error));
  if (!html || !form.isConnected) return;
  if (query !== `${values(form)}`) return redraw(page, form);
  const fresh = new DOMParser().parseFromString(html, "text/html");
  const focused = document.activeElement;
  for (const region of document.querySelectorAll("[data-redrawn]")) morph(region, fresh.getElementById(region.id));
  if (!focused.isConnected) refocus(focused, byId(focused.id));
  document.dispatchEvent(new Event("swapped"));
}

/** Wrap a job to run once at a time, and once more if it was called for meanwhile. Callers wait for both. */
export function oneAtATime(job) {
  let running;
  let again = false;
  async function run() {
    while (again) {
      again = false;
      await job(() => again);
    }
  }
  return () => {
    again = true;
    return (running ??= run().finally(() => (running = null)));
  };
}

/** A function that refills the page from what the server makes of a form, or else shows its refusal. */
export function following(form, url) {
  return oneAtATime(async (overtaken) => {
    try {
      swap(await fetchText(`${url}?${values(form)}`));
      clearProblems(form);
    } catch (error) {
      if (!overtaken()) showProblem(form, error);
    }
  });
}

/** Do some work for a form, which ignores a second tap meanwhile and shows any refusal. */
export async function attempt(form, work) {
  if (form.ariaBusy === "true") return;
  form.ariaBusy = "true";
  try {
    clearProblems(form);
    await work();
  } catch (error) {
    showProblem(form, error, { focus: true });
  } finally {
    form.ariaBusy = null;
  }
}

const controlsOf = (form) => [...form.elements].filter((control) => control.matches("input, select"));

export function clearProblems(form) {
  for (const control of controlsOf(form).filter((control) => control.ariaInvalid)) {
    control.ariaInvalid = null;
    control.closest("[data-field]").querySelector(".problem")?.remove();
  }
  for (const problem of form.querySelectorAll("[data-field] > .problem")) problem.remove();
  form.querySelector(":scope > .problem").textContent = "";
}

/** Put an error beside its field, or at the foot of the form if it has none there. */
export function showProblem(form, error, { focus = false } = {}) {
  if (!(error instanceof Refusal)) throw error;
  clearProblems(form);
  const named = (name) => controlsOf(form).find((each) => each.closest("[data-field]:not([inert])")?.dataset.field === name);
  const control = error.field && (named(error.field) ?? named(error.field.split(/[.[]/)[0]));
  if (!control) {
    form.querySelector(":scope > .problem").textContent = error.message;
    return;
  }
  const problem = Object.assign(document.createElement("p"), { className: "problem of-a-field", role: "alert" });
  problem.textContent = error.message;
  control.ariaInvalid = "true";
  control.closest("[data-field]").append(problem);
  for (const fold of form.querySelectorAll("details")) fold.open ||= fold.contains(control);
  if (focus) control.focus();
}

// A form marked data-goes is posted, and the server says which page comes next.
on("submit", "form[data-goes]", (form, { submitter }) =>
  attempt(form, async () => {
    const response = await ask(form.action, { method: "POST", body: values(form, submitter) });
    location.assign((await response.json()).next);
  }),
);

// The second click of a double click must not fire a second shot.
on("click", "[data-once]", (_, event) => event.detail > 1 && event.preventDefault());

// Addresses are relative to the app's root, so the browser would take a link within a page to lead there.
on("click", "a[href^='#']", (link, event) => {
  event.preventDefault();
  byId(link.hash.slice(1))?.scrollIntoView();
  byId(link.hash.slice(1))?.focus({ preventScroll: true });
});
