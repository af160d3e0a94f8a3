// Each field as it looks, read by its place in the page and not by what the form would send.
() => {
  const own = (parent, selector) => [...parent.querySelectorAll(selector)].filter(
    (it) => it.parentElement.closest(".field, .row") === parent);
  const nameOf = (cell) => cell.innerHTML.match(/name="[^"]*?\[(\w+)\](\[\w*NEW\]\[\w+\])?"/)[1];
  const row = (it) => Object.fromEntries(
    own(it, ".field").map((cell) => [nameOf(cell), read(cell).value]).filter(([, value]) => value.length));
  function read(field) {
    const [box] = own(field, "select, input:not([type=radio]), :checked:not(option)");
    if (field.matches(".ticks-field")) return { value: own(field, ":checked").map((it) => it.value) };
    if (field.matches(".cells-field")) return { value: Object.values(row(own(field, ".row")[0])) };
    if (field.matches(".rows-field")) {
      const rows = own(field, ".row").map(row).filter((it) => Object.keys(it).length);
      if (!field.innerHTML.includes("[_key]")) return { value: rows.map((it) => it._ ?? it) };
      return { value: Object.fromEntries(rows.map(({ _key, ...it }) => [_key ?? "", it._ ?? (Object.keys(it).length ? it : "")])) };
    }
    const text = box.selectedOptions?.[0].text ?? (box.checked ? box.parentElement.textContent.trim() : null);
    return { value: box.value, text, grey: box.placeholder };
  }
  const fields = [...document.querySelectorAll("[data-field]:not([inert])")].filter((it) => !it.closest("#outcome"));
  return Object.fromEntries(fields.map((field) => [field.dataset.field, read(field)]));
}
