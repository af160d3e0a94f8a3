// Entering real dice as each roll is asked for. The form #dice holds all that have been entered.

import { attempt, byId, on, values } from "./page.js";

/** The dice so far, as the fields that send them again. */
export const diceSoFar = () => (byId("dice") ? values(byId("dice")) : new URLSearchParams());

/** Have `proceed` called with the dice each time that they change, and `cancel` if they are given up. */
export function onDice({ proceed, cancel }) {
  const send = (change) =>
    attempt(byId("dice"), async () => {
      const dice = diceSoFar();
      const faces = dice.get("_faces")?.trim() ?? "";
      dice.delete("_faces");
      change(dice, faces, byId("dice").dataset.roll);
      await proceed(dice);
      if (byId("outcome")) reveal();
    });

  on("submit", "#dice", (_, { submitter: { value: how } }) =>
    send((dice, faces, roll) => {
      // A comma is a roll of no dice, which the server refuses with the number that it wants.
      if (roll) dice.append("_roll", `${roll}:${{ typed: faces || ",", one: "", all: faces }[how]}`);
      if (how === "all") dice.delete("_ask");
    }),
  );
  const onTap = (selector, change) =>
    on("click", selector, ({ dataset }, event) => event.defaultPrevented || send((...sent) => change(dataset, ...sent)));
  onTap("[data-total]", ({ total }, dice, _, roll) => dice.append("_roll", `${roll}:${total}`));
  onTap("[data-spends]", ({ spends }, dice) => dice.append("_roll", spends));
  onTap("#dice-back", (_, dice) => {
    const rolls = dice.getAll("_roll");
    const faces = rolls.pop().split(":").pop();
    dice.delete("_roll");
    for (const roll of rolls) dice.append("_roll", roll);
    if (!faces.startsWith("=")) dice.set("_faces", faces);
  });
  on("click", "#dice-cancel", cancel);
}

/** Bring the outcome, or the question for the next roll, into sight. */
export function reveal(region = byId("outcome")) {
  // On a phone, focus on the faces would cover the keypad with the keyboard.
  const faces = matchMedia("(pointer: fine)").matches && byId("faces");
  (faces || region.querySelector(".headline"))?.focus({ preventScroll: true });
  (byId("faces")?.form ?? region.querySelector(".headline"))?.scrollIntoView({ block: "nearest" });
}

on("input", "#faces", ({ value }) => {
  if (byId("counted")) byId("counted").value = value.match(/\d+(\s*\+\s*\d+)*/g)?.length ?? 0;
});

on("click", "[data-key]", ({ dataset: { key } }) => {
  const faces = byId("faces");
  const typed = faces.value.trim();
  if (key === "back") faces.value = typed.replace(/\s*\S+$/, "");
  else faces.value = (key === "+" || typed.endsWith("+") ? typed + key : `${typed} ${key}`).trim();
  faces.dispatchEvent(new Event("input", { bubbles: true }));
});
