// Bringing part of a page up to date in place, so that what is being typed in or tapped stays where it is.

// What scripts have put on the page, of which the server's HTML knows nothing.
const FILLED = "[data-from], [data-shelf] + datalist";
const ADDED = ".displaced, .of-a-field";
const KEPT = ["open", "aria-invalid"];

/** Make `old` like `fresh`. Folds stay as they were left, and so does what scripts have put there. */
export function morph(old, fresh) {
  if (!(old instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const { value, checked } = fresh;
  if (old.matches("template")) old.innerHTML = fresh.innerHTML;
  if (!old.isEqualNode(fresh) || old.querySelector("input, select, template")) {
    copyAttributes(old, fresh);
    if (!old.matches(FILLED)) morphChildren(old, fresh);
  }
  if (!old.matches("input, select") || old.type === "file") return;
  if (old.value.trim() !== value.trim()) old.value = value;
  if (old.matches("input")) old.checked = checked;
}

function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (KEPT.includes(name) || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

// The server numbers rows afresh, so within one an id is not what tells a control apart.
const idOf = (node) => (node.closest?.(".row") ? "" : (node.getAttribute?.("id") ?? node.dataset?.field ?? ""));
const keyOf = (node) => `${node.nodeName} ${idOf(node)}`;

// A row that has just been added sends nothing yet.
const isBlankRow = (row) => row.matches(".row") && ![...row.querySelectorAll("select, input")].some(isSet);
export const isSet = (box) => box.value.trim() && (box.checked || !box.matches("[type=radio], [type=checkbox]"));
const stays = (node) => node instanceof Element && (node.matches(ADDED) || isBlankRow(node));

function morphChildren(old, fresh) {
  const unused = Map.groupBy(old.childNodes, keyOf);
  const pairs = [...fresh.childNodes].map((child) => [unused.get(keyOf(child))?.shift(), child]);
  const left = [...unused.values()].flat();
  for (const child of left) if (!stays(child)) child.remove();
  let next = old.firstChild;
  for (const [match, child] of pairs) {
    // To move an element takes the focus from it, so any text in its way is moved instead, later.
    while (left.includes(next) || (match instanceof Element && next && !(next instanceof Element))) next = next.nextSibling;
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match ?? child, next);
    if (match) morph(match, child);
  }
}
