// Files that are chosen, or dropped anywhere on any page. A dialog says what became of each.

import { byId, fetchText, on, values } from "./page.js";

const dialog = byId("brought");
let queue = Promise.resolve();

async function send(file, query, report) {
  try {
    report.innerHTML = await fetchText(`import?${query}&${new URLSearchParams({ _file: file.name })}`, {
      method: "POST",
      body: await file.arrayBuffer(),
    });
  } catch (error) {
    const textContent = error instanceof DOMException ? `${file.name} cannot be read. If it is a folder, zip it first.` : error.message;
    report.replaceChildren(Object.assign(document.createElement("p"), { className: "problem", textContent }));
  }
  document.dispatchEvent(new Event("brought"));
}

function bring(files, form) {
  if (!dialog.open) byId("uploads").replaceChildren();
  const query = form ? values(form) : "";
  // A unit list goes last, since it may name 'Mechs that the other files bring.
  for (const file of [...files].sort((a, b) => /\.mul$/i.test(a.name) - /\.mul$/i.test(b.name))) {
    const report = Object.assign(document.createElement("section"), { textContent: `Reading ${file.name}…` });
    byId("uploads").append(report);
    queue = queue.then(() => send(file, query, report));
  }
  if (!dialog.open) dialog.showModal();
}

on("change", "form[data-imports] [type=file]", (input) => {
  bring(input.files, input.form);
  input.value = "";
});

const hasFiles = ({ dataTransfer }) => dataTransfer.types.includes("Files");

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    document.body.classList.toggle("dropping", type === "dragover" && hasFiles(event));
    if (!hasFiles(event)) return;
    event.preventDefault();
    if (type === "drop") bring(event.dataTransfer.files, document.querySelector("form[data-imports]"));
  });
}
