// The Files page: what has been brought, searched and removed.

import { attempt, byId, fetchText, on, oneAtATime, swap, values } from "./page.js";

const refresh = oneAtATime(async () => {
  const address = `files?${values(byId("search"))}`;
  history.replaceState(null, "", address);
  swap(await fetchText(address), ["sources", "gear"]);
});

document.addEventListener("brought", refresh);
on("input", "#search", refresh);
on("submit", "#search", refresh);

// There is no undoing it, so it takes a second tap.
on("submit", "[data-removes]", (form, { submitter }) => {
  if (submitter.classList.toggle("danger")) return void (submitter.firstChild.textContent = "Yes, remove");
  attempt(form, async () => {
    byId("status").textContent = await fetchText("files/remove", { method: "POST", body: values(form) });
    await refresh();
    byId("main").focus({ preventScroll: true });
    setTimeout(() => byId("status").replaceChildren(), 5000);
  });
});
