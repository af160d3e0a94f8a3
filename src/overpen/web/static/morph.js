// Bringing part of a page up to date in place, so that what is being typed in or tapped stays where it is.

/**
 * Make `old` like `fresh`. Folds stay as they were left. So does what scripts have put there, which `own` gives
 * selectors for: the contents of what they have `filled`, and the elements that they have `added`.
 */
export function morph(old, fresh, own = {}) {
  if (!(old instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const { value, checked } = fresh;
  if (!old.isEqualNode(fresh) || old.querySelector("input, select")) {
    copyAttributes(old, fresh);
    if (!(own.filled && old.matches(own.filled))) morphChildren(old, fresh, own);
  }
  if (!old.matches("input, select") || old.type === "file") return;
  if (old.value.trim() !== value.trim()) old.value = value;
  if (old.matches("input")) old.checked = checked;
}

function copyAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

const keyOf = (node) => `${node.nodeName} ${node.getAttribute?.("id") ?? node.dataset?.field ?? ""}`;

function morphChildren(old, fresh, own) {
  const unused = Map.groupBy(old.childNodes, keyOf);
  const pairs = [...fresh.childNodes].map((child) => [unused.get(keyOf(child))?.shift(), child]);
  for (const child of [...unused.values()].flat()) if (!(own.added && child.matches?.(own.added))) child.remove();
  let next = old.firstChild;
  for (const [match, child] of pairs) {
    // To move an element takes the focus from it, so any text in its way is moved instead, later.
    while (match instanceof Element && next && !(next instanceof Element)) next = next.nextSibling;
    if (match && match === next) next = next.nextSibling;
    else old.insertBefore(match ?? child, next);
    if (match) morph(match, child, own);
  }
}
