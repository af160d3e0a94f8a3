// The Lab's comparison. Its address holds the whole question.

import { attempt, byId, fetchText, on, oneAtATime, redraw, swap, values } from "./page.js";

const form = byId("inputs");
const result = byId("comparison");

const compare = oneAtATime(() =>
  attempt(form, async () => {
    const query = values(form);
    history.replaceState(null, "", `/lab?${query}`);
    result.classList.add("stale");
    result.querySelector("[role=status]")?.replaceChildren("Working it out…");
    try {
      swap(await fetchText(`/lab/comparison?${query}`));
    } finally {
      result.querySelector("[role=status]")?.replaceChildren("There is nothing to show yet.");
    }
  }),
);

on("submit", "#inputs", async () => {
  await compare();
  if (!result.matches(".stale")) result.scrollIntoView({ block: "nearest" });
});
on("change", "#own-action", ({ value }) => location.assign(`/lab?${new URLSearchParams({ _action: value })}`));
on("change", "[data-over]", (menu) => (byId(menu.dataset.over).value = menu.selectedOptions[0].dataset.values));
on("change", "[name=rules]", () => redraw("/lab", form));

compare();
