// The Lab's comparison. Its address holds the whole question, and an answer to any other is marked.

import { byId, clearProblems, fetchText, on, redraw, saveAs, showProblem, swap, values } from "./page.js";

const form = byId("inputs");
const result = byId("comparison");
let drawing;
let running;

function mark() {
  const isCurrent = result.dataset.query === `${values(form)}`;
  const idle = result.dataset.query ? "This answers the earlier question. Compare again." : "There is nothing to show yet.";
  result.classList.toggle("stale", !isCurrent);
  result.inert = !isCurrent;
  byId("stop").hidden = !running;
  byId("standing").hidden = isCurrent && !running;
  byId("standing").textContent = running ? "Working it out…" : idle;
}

async function compare() {
  running?.abort();
  const mine = (running = new AbortController());
  mark();
  try {
    await drawing;
    const query = `${values(form)}`;
    swap(await fetchText(`lab/comparison?${query}`, { signal: mine.signal }));
    result.dataset.query = query;
    clearProblems(form);
    return true;
  } catch (error) {
    if (!mine.signal.aborted) showProblem(form, error, { focus: true });
  } finally {
    if (running === mine) running = null;
    mark();
  }
}

async function compareAndReveal() {
  if (!(await compare())) return;
  const { top } = result.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) byId("answer").scrollIntoView();
}

function changed() {
  history.replaceState(null, "", `lab?${values(form)}`);
  mark();
}

on("submit", "#inputs", compareAndReveal);
on("click", "#stop", () => running?.abort());
on("input", "#inputs", changed);
on("change", "#inputs", (_, { target }) => {
  if (target.id === "own-action") location.assign(`lab?${new URLSearchParams({ _action: target.value })}`);
  else if (target.matches("select, [type=radio], [list]")) drawing = redraw("lab", form).then(changed);
});

async function asPng(svg) {
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * 2, image.height * 2);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

on("click", "[data-save]", async ({ dataset: { save, content } }) => {
  // Without the mark at its start, Excel would not take a CSV for UTF-8.
  const text = save.endsWith(".csv") ? `\ufeff${content}` : content;
  const file = content ? new Blob([text]) : await asPng(result.querySelector("[data-save$=svg]").dataset.content);
  saveAs(save, file);
});

// An address that asks a question opens on its answer.
if (new URLSearchParams(location.search).has("_vary1")) compareAndReveal();
else compare();
