// The shell stays while pages come and go in its frame, so Python starts only once.
// Its own address is the page's, after a #, which any host can serve and so can be sent to others.

import { App } from "./app.js";
import { install, ROOT } from "./release.js";

const byId = (id) => document.getElementById(id);
const frame = document.querySelector("iframe");

function notify(text, upgrade = null) {
  byId("notice").hidden = false;
  byId("notice").firstElementChild.textContent = text;
  Object.assign(byId("upgrade"), { hidden: !upgrade, onclick: upgrade });
}

function showProgress(share) {
  document.querySelector("progress").value = share;
  byId("stage").textContent = `Fetching Overpen: ${Math.floor(100 * share)}%. After this once, it works offline.`;
}

function wantedPage() {
  const url = new URL(ROOT + location.hash.slice(1));
  return url.href.startsWith(ROOT) ? url : ROOT;
}

/** What frame.js asks of the shell, for the page that it is in. */
globalThis.shell = {
  answer: async (request, signal) => (await started).answer(request, signal),
  notify,
  follow() {
    const address = frame.contentWindow.location.href.slice(ROOT.href.length);
    history.replaceState(null, "", address ? `${ROOT}#${address}` : ROOT);
    document.title = frame.contentDocument.title || document.title;
  },
  save(name, content, type) {
    const href = URL.createObjectURL(new Blob([content], { type }));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
};

async function start() {
  await install({ showProgress, offer: (upgrade) => notify("A new version of Overpen is ready.", upgrade) });
  document.querySelector("progress").removeAttribute("value");
  byId("stage").textContent = "Starting…";
  const app = new App();
  await app.ready;
  return app;
}

async function showFirstPage(app) {
  const show = () => frame.contentWindow.location.replace(wantedPage());
  show();
  await new Promise((resolve) => frame.addEventListener("load", resolve));
  byId("starting").remove();
  frame.focus({ preventScroll: true });
  addEventListener("hashchange", show);
  app.warmUp();
}

function showFailure(error) {
  document.querySelector("progress").hidden = true;
  byId("stage").textContent = error.message;
  byId("again").hidden = false;
}

const started = start();
started.then(showFirstPage, showFailure);

navigator.serviceWorker?.addEventListener("message", async ({ data: url, ports: [port] }) =>
  port.postMessage(await shell.answer(new Request(url, { headers: { accept: "text/html" } }))),
);
byId("dismiss").onclick = () => (byId("notice").hidden = true);
byId("again").onclick = () => location.reload();
