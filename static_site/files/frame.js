// Runs first in every page, and has the shell stand in for the server. Not a module, which would run too late.
{
  const { shell } = parent;
  const leaving = new AbortController();
  addEventListener("pagehide", () => leaving.abort());

  function answer(request) {
    const stop = new AbortController();
    for (const signal of [request.signal, leaving.signal]) signal.addEventListener("abort", () => stop.abort());
    request.signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      request.signal.addEventListener("abort", () => reject(request.signal.reason));
      shell.answer(request, stop.signal).then(resolve, reject);
    });
  }

  globalThis.fetch = async (...asked) => {
    const { content, ...rest } = await answer(new Request(...asked));
    return new Response(content.length ? content : null, rest);
  };

  // A browser does not show its service worker a download.
  addEventListener("click", async (event) => {
    const link = event.target.closest?.("a[download]");
    if (event.defaultPrevented || !link?.href.startsWith(document.baseURI)) return;
    event.preventDefault();
    const { content, status, headers } = await answer(new Request(link.href));
    if (status >= 400) return shell.notify(JSON.parse(new TextDecoder().decode(content)).error.message);
    const name = decodeURIComponent(headers["content-disposition"].split("''")[1]);
    shell.save(name, content, headers["content-type"]);
  });

  for (const change of ["pushState", "replaceState"]) {
    history[change] = (...how) => {
      History.prototype[change].apply(history, how);
      shell.follow();
    };
  }
  shell.follow(); // At once for the address, and again when the page has its title.
  for (const type of ["DOMContentLoaded", "popstate"]) addEventListener(type, shell.follow);
}
