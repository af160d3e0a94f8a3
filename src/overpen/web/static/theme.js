// Not a module: it must run before the page is painted, or a dark page would flash light.
{
  const root = document.documentElement;
  if (localStorage.theme) root.dataset.theme = localStorage.theme;

  addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const isDark = (root.dataset.theme ?? system) === "dark";
    localStorage.theme = root.dataset.theme = isDark ? "light" : "dark";
  });
}
