// Finding an element again after the part of the page that held it was replaced.

const REACHABLE = "a[href], summary, button, input, select, textarea, [tabindex]";

function describe(element) {
  const part = element.closest("[data-part]")?.dataset.part;
  const text = element.matches("a, summary, button") ? (element.dataset.label ?? element.textContent) : element.name;
  return JSON.stringify([part, element.tagName, element.ariaLabel, text]);
}

const lookalikes = (description) =>
  [...document.querySelectorAll(REACHABLE)].filter((element) => describe(element) === description);

// Gives a function that finds the element, or whatever has taken its place.
export function placeOf(element) {
  const description = describe(element);
  const position = lookalikes(description).indexOf(element);
  return () => (element.isConnected ? element : lookalikes(description)[position]);
}

// Gives a function that opens the same menus again, and puts the focus back. It says whether it could.
export function rememberReader() {
  const menus = [...document.querySelectorAll("details[open] > summary")].map(placeOf);
  const focused = document.activeElement.closest(REACHABLE);
  const findFocused = focused && placeOf(focused);
  const part = focused?.closest("[data-part]")?.dataset.part;
  return () => {
    for (const summary of menus.map((find) => find()).filter(Boolean)) summary.parentElement.open = true;
    // On a table's last page there is no Next, so the focus stays with the table.
    const itsPart = [...document.querySelectorAll("[data-part]")].find((one) => one.dataset.part === part);
    const target = findFocused?.() ?? itsPart?.querySelector(REACHABLE);
    if (target !== document.activeElement) target?.focus({ preventScroll: true });
    return Boolean(target);
  };
}
