// The user's files in IndexedDB, which every tab and worker shares. Each change is stored whole or not at all.
//
// "files" has each file's version, size and time by its name. "blocks" has its content by [name, number], so that
// a move stores only the parts of the database that it changed.

const NAME = `overpen ${new URL("./", import.meta.url).pathname}`;
const BLOCK = 32_768;

/** A file was changed by someone else after it was read. */
export class Overtaken extends Error {}

const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

const blocksOf = (name, from = 0) => IDBKeyRange.bound([name, from], [name, Infinity]);

export const isSame = (one, other) => one.length === other.length && indexedDB.cmp(one, other) === 0;

/** The database is opened each time, since a browser may close it while a phone sleeps. */
async function inTransaction(mode, work) {
  const opening = indexedDB.open(NAME, 1);
  opening.onupgradeneeded = () => ["files", "blocks"].forEach((name) => opening.result.createObjectStore(name));
  const database = await result(opening);
  try {
    const transaction = database.transaction(["files", "blocks"], mode, { durability: "strict" });
    const ended = new Promise((resolve) => (transaction.oncomplete = transaction.onabort = resolve));
    const done = await work(transaction.objectStore("files"), transaction.objectStore("blocks")).catch((error) => {
      if (!transaction.error) transaction.abort();
      throw transaction.error ?? error;
    });
    if ((await ended).type === "abort") throw transaction.error ?? new DOMException("It was cut short.", "AbortError");
    return done;
  } finally {
    database.close();
  }
}

/** Every file, as a map from its name to its version, time and content. Those `known` are not read again. */
export function read(known = new Map()) {
  return inTransaction("readonly", async (files, blocks) => {
    const [names, entries] = await Promise.all([result(files.getAllKeys()), result(files.getAll())]);
    const found = new Map();
    for (const [index, name] of names.entries()) {
      const { version, size, time } = entries[index];
      if (known.get(name)?.version === version) {
        found.set(name, known.get(name));
        continue;
      }
      const content = new Uint8Array(size);
      (await result(blocks.getAll(blocksOf(name)))).forEach((block, number) => content.set(block, number * BLOCK));
      found.set(name, { version, time, content });
    }
    return found;
  });
}

/**
 * Store `changes`, a map from a name to its time and content, or to null for a file that is gone.
 * Each must still be as it is in `known`. Gives `known` with the changes made, once they are on the disk.
 */
export function write(known, changes) {
  return inTransaction("readwrite", async (files, blocks) => {
    const after = new Map(known);
    for (const [name, file] of changes) {
      const before = known.get(name);
      if ((await result(files.get(name)))?.version !== before?.version) throw new Overtaken();
      const size = file?.content.length ?? 0;
      const block = ({ content }, number) => content.subarray(number * BLOCK, (number + 1) * BLOCK);
      for (let number = 0; number * BLOCK < size; number++) {
        const bytes = block(file, number);
        if (!before || !isSame(bytes, block(before, number))) blocks.put(bytes.slice(), [name, number]);
      }
      blocks.delete(blocksOf(name, Math.ceil(size / BLOCK)));
      if (file) {
        after.set(name, { ...file, version: crypto.randomUUID() });
        files.put({ version: after.get(name).version, size, time: file.time }, name);
      } else {
        after.delete(name);
        files.delete(name);
      }
    }
    return after;
  });
}
