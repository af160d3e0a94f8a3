// The 'Mech page. Its address holds the 'Mech and the bin that was set off.

import { byId, clearProblems, fetchText, on, oneAtATime, showProblem, swap, values } from "./page.js";

const form = byId("inputs");
const { location: place, slot, shots } = form.elements;

const explode = oneAtATime(async (overtaken) => {
  if (!slot.value) return;
  for (const bin of document.querySelectorAll("[data-slot]")) {
    const isChosen = bin.dataset.location === place.value && bin.dataset.slot === slot.value;
    bin.classList.toggle("chosen", isChosen);
    if (bin.matches("button")) bin.ariaPressed = isChosen;
  }
  history.replaceState(null, "", `/mech?${values(form)}`);
  byId("blasts").classList.add("stale");
  try {
    swap(await fetchText(`/mech/blasts?${values(form)}`));
    clearProblems(form);
  } catch (error) {
    if (!overtaken()) showProblem(form, error);
  }
});

const search = oneAtATime(async () => {
  try {
    swap(await fetchText(`/mech/search?${values(byId("search"))}`));
    clearProblems(byId("search"));
  } catch (error) {
    showProblem(byId("search"), error);
  }
});

on("click", "[data-slot]", async ({ dataset }) => {
  [place.value, slot.value, shots.value] = [dataset.location, dataset.slot, ""];
  await explode();
  byId("blasts").querySelector(".headline")?.focus({ preventScroll: true });
  byId("blasts").scrollIntoView();
});
on("input", "#inputs", explode);
on("submit", "#inputs", explode);
on("input", "#search", search);
on("submit", "#search", async () => {
  await search();
  byId("found").querySelector("a")?.click();
});

explode();
