// The menu under each chart: copying, the embed's preview, and closing.

async function copy(button) {
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(button.dataset.copy);
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = label), 1500);
  } catch {
    prompt("Copy this:", button.dataset.copy); // the clipboard needs HTTPS or localhost
  }
}

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu > details[open]")) menu.open = menu.contains(except);
}

addEventListener("click", ({ target }) => {
  closeMenus(target);
  if (target.matches("[data-copy]")) copy(target);
  // The preview is a whole second chart, so it loads only when someone asks for it.
  const preview = target.closest("details")?.querySelector("template[data-preview]");
  preview?.replaceWith(preview.content);
});
addEventListener("keydown", ({ key, target }) => {
  if (key !== "Escape") return;
  target.closest(".menu > details[open]")?.querySelector("summary").focus();
  closeMenus(null);
});
