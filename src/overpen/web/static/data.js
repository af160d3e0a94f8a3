// The page of the user's data: restoring a backup, and whether the browser will keep what it holds.

import { attempt, byId, fetchText, on, swap } from "./page.js";

on("change", "#restore [type=file]", (input) =>
  attempt(input.form, async () => {
    byId("restored").textContent = "Restoring…";
    try {
      swap(await fetchText(input.form.action, { method: "POST", body: input.files[0] }));
    } catch (error) {
      byId("restored").replaceChildren();
      throw error;
    } finally {
      input.value = "";
    }
  }),
);

if (byId("lasting")) byId((await navigator.storage?.persisted?.()) ? "lasting" : "not-lasting").hidden = false;
