// Where each call runs. One Python answers the quick ones. The rest go to others, which can be ended.

import { ROOT } from "./release.js";

const MOST_HELPERS = 3;
// A worker is slow to replace, so work that is no longer wanted gets a moment to finish before it is ended.
const GRACE = 1000;
const FAILED = "Overpen stopped unexpectedly, perhaps for lack of memory. Look at what was done, and try again.";

/** A worker with Python in it, which does its tasks in the order that they are given. */
class Python {
  #worker = new Worker(new URL("worker.js", ROOT), { type: "module" });
  #tasks = [];
  hasEnded = false;
  /** What Python says of its own accord, by the kind of message. */
  listeners = {};

  constructor() {
    this.#worker.onerror = () => this.end("Overpen cannot start in this browser, which may be too old.");
    this.#worker.onmessage = ({ data }) => {
      if (data.kind) this.listeners[data.kind](data.content);
      else if (data.failure) this.end(data.failure);
      else this.#tasks.shift().resolve(data.result);
    };
    this.ready = this.do("start");
  }

  do(task, ...args) {
    if (this.hasEnded) return Promise.reject(new Error(FAILED));
    this.#worker.postMessage([task, ...args]);
    return new Promise((resolve, reject) => this.#tasks.push({ resolve, reject }));
  }

  end(why = FAILED) {
    this.hasEnded = true;
    this.#worker.terminate();
    for (const { reject } of this.#tasks.splice(0)) reject(new Error(why));
  }
}

/** Pythons for work that takes a while. A job has the first to be free, be that one that is started for it. */
class Helpers {
  #idle = [];
  #waiting = [];
  #count = 0;
  #starting = 0;

  async run(job, signal) {
    const python = await this.#take();
    let timer;
    const stop = () => (timer = setTimeout(() => python.end(), GRACE));
    signal?.addEventListener("abort", stop);
    try {
      signal?.throwIfAborted();
      return await job(python);
    } finally {
      signal?.removeEventListener("abort", stop);
      clearTimeout(timer);
      this.#release(python);
    }
  }

  /** Have one ready, and one on its way for each job that waits. */
  provide() {
    const isShort = this.#count === 0 || this.#waiting.length > this.#starting;
    if (!isShort || this.#count === MOST_HELPERS) return;
    this.#count++;
    this.#starting++;
    const python = new Python();
    python.ready.then(
      () => (this.#starting--, this.#release(python)),
      (error) => (this.#starting--, this.#count--, this.#waiting.splice(0).forEach(({ reject }) => reject(error))),
    );
  }

  #take() {
    if (this.#idle.length) return this.#idle.pop();
    return new Promise((resolve, reject) => {
      this.#waiting.push({ resolve, reject });
      this.provide();
    });
  }

  #release(python) {
    if (python.hasEnded) {
      this.#count--;
      this.provide();
    } else if (this.#waiting.length) this.#waiting.shift().resolve(python);
    else this.#idle.push(python);
  }
}

export class App {
  #helpers = new Helpers();
  #python;
  #background;
  #hasAskedToLast = false;

  get ready() {
    return this.#main.ready;
  }

  get #main() {
    if (!this.#python || this.#python.hasEnded) {
      this.#python = new Python();
      this.#python.listeners = { start: (job) => this.#runInBackground(job), stop: () => this.#background?.abort() };
    }
    return this.#python;
  }

  warmUp() {
    this.#helpers.provide();
  }

  /** The reply to a request, as a server would give it. The signal stops it, unless it is one that writes. */
  async answer(request, signal) {
    const { pathname, search } = new URL(request.url);
    const call = JSON.stringify({
      method: request.method,
      root: ROOT.pathname,
      path: pathname.slice(ROOT.pathname.length - 1),
      query: search.slice(1),
      headers: Object.fromEntries(request.headers),
    });
    try {
      const content = new Uint8Array(await request.arrayBuffer());
      const { work, writes } = await this.#main.do("classify", call);
      if (writes) this.#askToLast();
      const answer = (python) => python.do("answer", call, content, writes);
      return await (work === "quick" ? answer(this.#main) : this.#helpers.run(answer, writes ? null : signal));
    } catch (error) {
      return this.#main.do("refuse", call, 500, error.message);
    }
  }

  /** Not before there is something to keep, since some browsers put the question to the user. */
  #askToLast() {
    if (!this.#hasAskedToLast) navigator.storage?.persist?.();
    this.#hasAskedToLast = true;
  }

  async #runInBackground(job) {
    const { signal } = (this.#background = new AbortController());
    const tell = (...news) => signal.aborted || this.#main.do(...news);
    const run = (python) => {
      python.listeners = { news: (news) => tell("hear", news) };
      return python.do("runJob", job);
    };
    await this.#helpers.run(run, signal).catch((error) => tell("hearOfFailure", error.message));
  }
}
