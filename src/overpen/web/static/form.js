// What every form does. Its controls are its only state, so whatever changes that changes them, in sight.

import { isSet } from "./morph.js";
import { ask, on } from "./page.js";

const boxesIn = (field) => [...field.querySelectorAll("input, select")];
const titleOf = (field) => field.querySelector("legend, label").textContent.trim();
const announce = (element) => element.dispatchEvent(new Event("input", { bubbles: true }));

/** What a field has been set to, in words; nothing if it is left at its default. */
function setting(field) {
  const set = boxesIn(field).filter(isSet);
  const words = (box) => box.selectedOptions?.[0].text ?? (box.checked ? box.parentElement.textContent : box.value);
  return set.map((box) => words(box).trim()).join(" ");
}

function clear(field) {
  for (const box of boxesIn(field)) {
    if (box.type === "radio") box.checked = box.value === "";
    else box.value = "";
  }
}

// A figure would override the weapon, armor or material that has just been chosen. So it goes, and
// comes back if the choice is taken back.
const displaced = new WeakMap();

function displace(field) {
  const form = field.closest("form");
  const gone = displaced.get(field) ?? new Map();
  displaced.set(field, gone);
  for (const name of field.dataset.standsFor.split(" ")) {
    const other = form.querySelector(`[data-field="${name}"]:not([inert])`);
    if (other && setting(field) && setting(other)) {
      const said = `${titleOf(other)} ${setting(other)}`;
      gone.set(other, { said, boxes: boxesIn(other).map((box) => [box, box.value, box.checked]) });
      clear(other);
    }
  }
  if (!setting(field)) {
    for (const [other, { boxes }] of gone) {
      if (!setting(other)) for (const [box, value, checked] of boxes) Object.assign(box, { value, checked });
    }
    gone.clear();
  }
  field.querySelector(".displaced")?.remove();
  if (!gone.size) return;
  const textContent = `Replaces ${[...gone.values()].map(({ said }) => said).join(", ")}.`;
  field.append(Object.assign(document.createElement("small"), { className: "displaced", role: "status", textContent }));
}

// A closed fold says what is set in it.
function summarise() {
  for (const summary of document.querySelectorAll("[data-summary]")) {
    summary.dataset.summary ||= summary.textContent;
    const fields = [...summary.closest("details").querySelectorAll("[data-field]:not([inert])")].filter(setting);
    summary.textContent = fields.map((field) => `${titleOf(field)} ${setting(field)}`).join(" · ") || summary.dataset.summary;
    summary.classList.toggle("set", fields.length > 0);
  }
}

on("input", "[data-stands-for]", displace);
for (const type of ["input", "swapped"]) document.addEventListener(type, summarise);
summarise();

// The server counts only the rows that are filled in.
const lastRow = new WeakMap();

on("click", "[data-add]", (button) => {
  lastRow.set(button, Math.max(lastRow.get(button) ?? 0, button.dataset.add) + 1);
  const template = button.previousElementSibling;
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll(template.dataset.number, lastRow.get(button)));
  boxesIn(template.previousElementSibling)[0].focus();
});

on("click", "[data-remove]", (button) => {
  const field = button.closest(".field");
  button.closest(".row").remove();
  field.querySelector(":scope > [data-add]").focus();
  announce(field);
});

// An input for something that the user keeps, such as a weapon, offers names as it is typed in.
for (const type of ["input", "focusin"]) {
  on(type, "input[data-shelf]", async (input) => {
    const typed = input.value;
    const like = new URLSearchParams({ _like: typed });
    const names = await ask(`names/${input.dataset.shelf}?${like}`).then((found) => found.json(), () => []);
    if (input.value === typed) input.list?.replaceChildren(...names.map((name) => new Option(name)));
  });
}
