// Python, with Overpen in it. It replies to a call only when all that the call changed has been stored.

import { Folder } from "./folder.js";
import { loadPyodide } from "./pyodide/pyodide.mjs";
import { Overtaken } from "./store.js";

const APP = "/app";
const HOME = "/data";
const INSUFFICIENT_STORAGE = 507;
const FULL = "This browser's storage is full, so nothing was changed. Back up your data, and free some space.";
const UNUSABLE = "This browser's storage cannot be used, so nothing was changed.";

// After a reload, Firefox 140 often never finishes compiling from a stream. The file is on the device anyway.
WebAssembly.instantiateStreaming = async (response, imports) => {
  const module = new WebAssembly.Module(await (await response).arrayBuffer());
  return { module, instance: await WebAssembly.instantiate(module, imports) };
};

let python;
let adapter;
let folder;
let asBytes;

/** The pack is a line of JSON that gives each file's size, then the files. */
function unpack(pack) {
  let at = pack.indexOf("\n".charCodeAt(0)) + 1;
  for (const [name, size] of Object.entries(JSON.parse(new TextDecoder().decode(pack.subarray(0, at))))) {
    const path = `${APP}/${name}`;
    python.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    python.FS.writeFile(path, pack.subarray(at, (at += size)), { canOwn: true });
  }
}

async function fetchPack() {
  const { body } = await fetch(new URL("app.pack", import.meta.url));
  return new Uint8Array(await new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/** Call the adapter with JavaScript's values, and leave none of Python's behind. */
function ask(method, ...args) {
  const given = args.map((arg) => (arg instanceof Uint8Array ? asBytes(arg) : arg));
  const answer = adapter[method](...given);
  const plain = answer?.toJs({ dict_converter: Object.fromEntries });
  for (const proxy of [...given, answer]) proxy?.destroy?.();
  return plain;
}

async function answerAndStore(call, content, writes) {
  await folder.load();
  const reply = ask("answer", call, content);
  if (writes || folder.seemsChanged()) {
    try {
      if (reply.status < 400) await folder.store();
    } catch (error) {
      // A call that reads may bring an index or a format up to date, but storing that only saves time later.
      if (writes) throw error;
    } finally {
      folder.dropUnstored();
    }
  }
  return reply;
}

const tasks = {
  async start() {
    const loading = loadPyodide({ env: { OVERPEN_HOME: HOME } });
    const pack = await fetchPack();
    python = await loading;
    unpack(pack);
    python.pyimport("sys").path.append(APP);
    folder = new Folder(python.FS, HOME);
    asBytes = python.runPython("lambda array: array.to_bytes()");
    const post = (kind, content) => postMessage({ kind, content: content.toJs() });
    adapter = python.pyimport("overpen.web.in_browser").Adapter(post);
  },

  async answer(call, content, writes) {
    while (true) {
      try {
        return await answerAndStore(call, content, writes);
      } catch (error) {
        // Another tab stored first. Nothing has been shown yet, so the call is made again on what it left.
        if (error instanceof Overtaken) continue;
        if (!(error instanceof DOMException)) throw error;
        const why = error.name === "QuotaExceededError" ? FULL : `${UNUSABLE} ${error.message}`;
        return ask("refuse", call, INSUFFICIENT_STORAGE, why);
      }
    }
  },

  async runJob(job) {
    await folder.load();
    ask("run_job", job);
  },

  refuse: (call, status, message) => ask("refuse", call, status, message),
  classify: (call) => ask("classify", call),
  hear: (news) => ask("hear", news),
  hearOfFailure: (message) => ask("hear_of_failure", message),
};

let turn = Promise.resolve();
onmessage = ({ data: [task, ...args] }) => {
  turn = turn
    .then(() => tasks[task](...args))
    .then((result) => postMessage({ result }))
    .catch((error) => {
      console.error(error);
      postMessage({ failure: `Overpen stopped unexpectedly. Look at what was done, and try again. (${error.name})` });
      return new Promise(() => {}); // Python may be in any state, so it is given nothing more.
    });
};
