// Python's data folder, which is in a worker's memory, as a working copy of the store.

import { isSame, read, write } from "./store.js";

export class Folder {
  #disk;
  #home;
  /** The files as they were when last read from the store or written to it. */
  #stored = new Map();

  constructor(disk, home) {
    [this.#disk, this.#home] = [disk, home];
    disk.mkdirTree(home);
  }

  /** Catch up with what other workers and tabs have stored. */
  async load() {
    const now = await read(this.#stored);
    for (const name of new Set([...this.#stored.keys(), ...now.keys()])) {
      if (now.get(name) !== this.#stored.get(name)) this.#put(name, now.get(name));
    }
    this.#stored = now;
  }

  async store() {
    const changes = this.#changes();
    if (changes.size) this.#stored = await write(this.#stored, changes);
  }

  /** Undo whatever was done here and not stored. */
  dropUnstored() {
    for (const name of this.#changes().keys()) this.#put(name, this.#stored.get(name));
  }

  /** A quick look, at times alone. A coarse clock can hide a change from it. */
  seemsChanged() {
    return this.#names().some((name) => this.#time(name) !== this.#stored.get(name)?.time);
  }

  #changes() {
    const changes = new Map([...this.#stored.keys()].map((name) => [name, null]));
    for (const name of this.#names()) {
      const [time, content] = [this.#time(name), this.#disk.readFile(`${this.#home}/${name}`)];
      const stored = this.#stored.get(name);
      if (stored?.time === time && isSame(stored.content, content)) changes.delete(name);
      else changes.set(name, { time, content });
    }
    return changes;
  }

  #time(name) {
    return Number(this.#disk.stat(`${this.#home}/${name}`).mtime);
  }

  /** Hidden files are locks and drafts, which mean nothing to another worker. */
  #names(folder = "") {
    const entries = this.#disk.readdir(`${this.#home}/${folder}`).filter((entry) => !entry.startsWith("."));
    return entries.flatMap((entry) => {
      const name = folder + entry;
      return this.#disk.isDir(this.#disk.stat(`${this.#home}/${name}`).mode) ? this.#names(`${name}/`) : [name];
    });
  }

  #put(name, file) {
    const path = `${this.#home}/${name}`;
    if (this.#disk.analyzePath(path).exists) this.#disk.unlink(path);
    if (!file) return;
    this.#disk.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    this.#disk.writeFile(path, file.content);
    // The catalogue goes by a file's time to know that it need not be read again.
    this.#disk.utime(path, file.time, file.time);
  }
}
