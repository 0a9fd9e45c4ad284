// A classic script in the head, so that it runs before the first paint.
{
  const root = document.documentElement;
  root.classList.add("scripted");
  // An embed follows its reader's system, and may not even be allowed to look at storage.
  if (window === window.top) root.dataset.theme = localStorage.getItem("theme") ?? "";

  addEventListener("click", (event) => {
    if (!event.target.closest("[data-toggle-theme]")) return;
    const isDark = ["dark", "light"].includes(root.dataset.theme)
      ? root.dataset.theme === "dark"
      : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.setItem("theme", (root.dataset.theme = isDark ? "light" : "dark"));
    dispatchEvent(new Event("atlas:theme"));
  });
}
