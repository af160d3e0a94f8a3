// The 'Mech page. Its address holds the 'Mech and the bin that was set off.

import { attempt, byId, fetchText, following, on, swap, values } from "./page.js";

const form = byId("inputs");
const { location: place, slot, shots } = form.elements;
const showBlasts = following(form, "mech/blasts");
const search = following(byId("search"), "mech/search");

async function explode() {
  if (!slot.value) return;
  for (const bin of document.querySelectorAll("[data-slot]")) {
    const isChosen = bin.dataset.location === place.value && bin.dataset.slot === slot.value;
    bin.classList.toggle("chosen", isChosen);
    if (bin.matches("button")) bin.ariaPressed = isChosen;
  }
  history.replaceState(null, "", `mech?${values(form)}`);
  byId("blasts").classList.add("stale");
  await showBlasts();
}

async function explodeAndReveal() {
  await explode();
  byId("blasts").querySelector(".headline")?.focus({ preventScroll: true });
  byId("blasts").scrollIntoView();
}

on("click", "[data-slot]", ({ dataset }) => {
  [place.value, slot.value, shots.value] = [dataset.location, dataset.slot, ""];
  explodeAndReveal();
});
on("input", "#inputs", explode);
on("submit", "#inputs", explode);
on("input", "#search", search);
on("focusin", "#search", (search) => search.parentElement.classList.add("searching"));
document.addEventListener("brought", search);
on("click", "#more", ({ value }) =>
  attempt(byId("search"), async () => {
    swap(await fetchText(`mech/search?${values(byId("search"))}&_after=${value}`));
    byId(`found-${Number(value) + 1}`)?.focus();
  }),
);
on("submit", "#search", async () => {
  await search();
  byId("found").querySelector("a")?.click();
});

if (slot.value) explodeAndReveal();
