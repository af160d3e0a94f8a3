// Runs precompile.py in the site's own Python, since no other version can write its bytecode.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [runtime, app] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${runtime}/pyodide.mjs`));
const pyodide = await loadPyodide({ env: { OVERPEN_HOME: "/data", PYTHONHASHSEED: "0" } });
pyodide.mountNodeFS("/runtime", runtime);
pyodide.mountNodeFS("/app", app);
try {
  pyodide.runPython(readFileSync(new URL("precompile.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(error.message); // Node would print the line that threw, which is all of Pyodide.
  process.exit(1);
}
