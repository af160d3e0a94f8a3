// Keeps one whole release for use offline, and passes the frame's requests for pages to the shell.
// The build puts RELEASE above this: its id, the size and SHA-256 of each file, and the first word of each page's path.

const ROOT = registration.scope;
const CACHE = `${ROOT} ${RELEASE.id}`;
// Not the host's, which may not know a module or WebAssembly when it sees one.
const TYPES = {
  css: "text/css",
  html: "text/html",
  js: "text/javascript",
  json: "application/json",
  mjs: "text/javascript",
  png: "image/png",
  svg: "image/svg+xml",
  txt: "text/plain; charset=utf-8",
  wasm: "application/wasm",
};

const nameIn = (url) => url.slice(ROOT.length).split(/[?#]/)[0].replace(/^index\.html$/, "");
const news = new BroadcastChannel(ROOT);

/** Fetch what the cache lacks. It fails unless every file is this release's, so two are never mixed. */
async function fill() {
  const cache = await caches.open(CACHE);
  const files = Object.keys(RELEASE.files);
  const total = files.reduce((sum, name) => sum + RELEASE.files[name][0], 0);
  let done = 0;
  const advance = (bytes) => news.postMessage({ share: (done += bytes) / total });
  await Promise.all(
    files.map(async (name) => {
      if (await cache.match(ROOT + name)) return advance(RELEASE.files[name][0]);
      const content = (await fromEarlierRelease(name, advance)) ?? (await download(name, advance));
      const headers = { "content-type": TYPES[name.split(".").pop()] ?? "application/octet-stream" };
      await cache.put(ROOT + name, new Response(content, { headers }));
    }),
  );
}

async function fromEarlierRelease(name, advance) {
  const content = await (await caches.match(ROOT + name))?.blob();
  if (!content || !(await isWanted(name, content))) return null;
  advance(content.size);
  return content;
}

async function download(name, advance) {
  const response = await fetch(`${ROOT}${name}?${RELEASE.id}`, { cache: "no-store" });
  if (!response.ok) throw new Error(`${name} is missing from the site.`);
  const [reader, chunks] = [response.body.getReader(), []];
  for (let read; !(read = await reader.read()).done; advance(read.value.length)) chunks.push(read.value);
  const content = new Blob(chunks);
  // Some hosts rewrite HTML as they send it.
  if (name.endsWith(".html") || (await isWanted(name, content))) return content;
  throw new Error(`${name} is not as it was built. The site may be in the middle of an update.`);
}

async function isWanted(name, content) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await content.arrayBuffer()));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("") === RELEASE.files[name][1];
}

async function install() {
  try {
    await fill();
  } catch (error) {
    news.postMessage({ failure: error.name === "QuotaExceededError" ? "This device is short of space." : error.message });
    throw error;
  }
}

async function activate() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(`${ROOT} `) && name !== CACHE);
  await Promise.all(earlier.map((name) => caches.delete(name)));
  await clients.claim();
}

async function file(name) {
  const cached = () => caches.match(ROOT + name, { cacheName: CACHE });
  // Another program on the same host can empty the cache.
  return (await cached()) ?? fill().then(cached);
}

/** A request does not say which tab it is from, but all tabs show the same data, so any may answer. */
async function page(request) {
  const isShell = (client) => client.frameType !== "nested" && !nameIn(client.url);
  const shells = (await clients.matchAll()).filter(isShell);
  const visible = shells.filter((client) => client.visibilityState === "visible");
  const asked = (visible.length ? visible : shells).map((shell) => {
    const { port1, port2 } = new MessageChannel();
    shell.postMessage(request.url, [port2]);
    return new Promise((resolve) => (port1.onmessage = ({ data }) => resolve(data)));
  });
  const { content, ...rest } = await Promise.any(asked);
  return new Response(content, rest);
}

/** Nothing, for whatever else the host may serve under the same path. */
function respond(request) {
  const name = nameIn(request.url);
  if (Object.hasOwn(RELEASE.files, name)) return file(name);
  if (request.destination === "iframe") return page(request);
  if (!name) return file("index.html");
  // A page that is opened in a tab of its own needs the shell around it.
  const isPage = request.mode === "navigate" && RELEASE.pages.includes(name.split("/")[0]);
  return isPage ? Response.redirect(`${ROOT}#${request.url.slice(ROOT.length)}`) : null;
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("message", (event) => event.waitUntil(event.data === "take over" ? skipWaiting() : clients.claim()));
addEventListener("fetch", (event) => {
  const response = event.request.url.startsWith(ROOT) && respond(event.request);
  if (response) event.respondWith(response);
});
