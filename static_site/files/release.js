// Having a whole release in the browser, and moving to a newer one.

export const ROOT = new URL("./", import.meta.url);

const { serviceWorker } = navigator;
const next = (target, type) => new Promise((resolve) => target.addEventListener(type, resolve, { once: true }));

/** Resolves once a release is installed and in charge of this page. `offer` is given a way to take a newer one. */
export async function install({ showProgress, offer }) {
  if (!serviceWorker) {
    throw new Error("Overpen needs an address that starts with https, in a window that is not private.");
  }
  const registration = (await ours()) ?? (await serviceWorker.register(new URL("service-worker.js", ROOT)));
  if (!registration.active) await firstInstall(registration, showProgress);
  // A page that was reloaded with Shift, or a first visit, starts with no service worker.
  if (serviceWorker.controller?.scriptURL !== registration.active.scriptURL) {
    const claimed = next(serviceWorker, "controllerchange");
    registration.active.postMessage("claim");
    await claimed;
  }
  // Every tab moves at once, since the older release's files are gone.
  serviceWorker.addEventListener("controllerchange", () => location.reload());
  const upgrade = () => registration.waiting?.postMessage("take over");
  upgrade();
  const offerWhenInstalled = async () => {
    if (!registration.installing) return;
    await next(registration.installing, "statechange");
    if (registration.waiting) offer(upgrade);
  };
  registration.addEventListener("updatefound", offerWhenInstalled);
  offerWhenInstalled();
  registration.update().catch(() => {}); // Being offline is no fault.
}

async function ours() {
  const registration = await serviceWorker.getRegistration(ROOT);
  return registration?.scope === ROOT.href && registration.active ? registration : null;
}

async function firstInstall(registration, showProgress) {
  const news = new BroadcastChannel(ROOT.href);
  let failure = "";
  news.onmessage = ({ data }) => (data.failure ? (failure = data.failure) : showProgress(data.share));
  const worker = registration.installing ?? registration.waiting;
  while (!["activated", "redundant"].includes(worker.state)) await next(worker, "statechange");
  news.close();
  if (worker.state === "redundant") throw new Error(`Overpen could not be fetched whole. ${failure}`);
}
