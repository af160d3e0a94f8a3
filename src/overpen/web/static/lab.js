// The Lab's comparison. Its address holds the whole question.

import { attempt, byId, fetchText, on, oneAtATime, redraw, swap, values } from "./page.js";

const form = byId("inputs");
const result = byId("comparison");

const compare = oneAtATime(() =>
  attempt(form, async () => {
    const query = values(form);
    history.replaceState(null, "", `lab?${query}`);
    result.classList.add("stale");
    result.querySelector("[role=status]")?.replaceChildren("Working it out…");
    try {
      swap(await fetchText(`lab/comparison?${query}`));
    } finally {
      result.querySelector("[role=status]")?.replaceChildren("There is nothing to show yet.");
    }
  }),
);

async function compareAndReveal() {
  await compare();
  const { top } = result.getBoundingClientRect();
  if (!result.matches(".stale") && (top < 0 || top > innerHeight / 2)) result.scrollIntoView();
}

on("submit", "#inputs", compareAndReveal);
on("change", "#own-action", ({ value }) => location.assign(`lab?${new URLSearchParams({ _action: value })}`));
on("change", "[data-over]", (menu) => (byId(menu.dataset.over).value = menu.selectedOptions[0].dataset.values));
on("change", "[name=rules]", () => redraw("lab", form));

// An address that asks a question opens on its answer.
if (new URLSearchParams(location.search).has("_vary1")) compareAndReveal();
else compare();
