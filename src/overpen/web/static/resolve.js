// The Resolve page. Its address always holds the inputs, and the dice once there is an outcome.

import { liveOdds, onRoll, reveal } from "./dice.js";
import { attempt, byId, fetchText, following, on, redraw, swap, values } from "./page.js";

const form = byId("inputs");
const page = location.pathname;
const keepInAddress = (query) => history.replaceState(null, "", `${page}?${query}`);

async function resolve(query) {
  swap(await fetchText(`${page}/outcome?${query}`));
  if (!byId("dice").hidden) return;
  const inputs = [...query].filter(([name]) => !["_ask", "_seed", "_roll"].includes(name));
  keepInAddress(new URLSearchParams([...inputs, ...values(byId("dice"))]));
}

// An action without dice has no odds to show, but its outcome can follow the form.
const follow = byId("odds") ? liveOdds(`${page}/odds`) : following(form, `${page}/outcome`);

onRoll("#inputs", resolve);

on("input", "#inputs, [form=inputs]", async (_, { target }) => {
  keepInAddress(values(form));
  if (!byId("odds")) byId("outcome").classList.add("stale");
  else if (form.contains(target)) byId("outcome").replaceChildren();
  follow();
});
on("change", "select, [type=radio], [list]", () => redraw(page, form).then(follow));

const shared = new URLSearchParams(location.search);
shared.delete("_ask");
attempt(form, async () => {
  if (shared.has("_seed") || shared.has("_roll")) await resolve(shared).then(reveal);
  follow();
});
