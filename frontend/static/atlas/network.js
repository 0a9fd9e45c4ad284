// The network's frame is sandboxed, so it is told the theme, and says which site was selected.

const frame = () => document.querySelector("iframe.network");

function sendTheme() {
  frame()?.contentWindow.postMessage({ scheme: getComputedStyle(document.documentElement).colorScheme }, "*");
}

function offerLink({ source, data }) {
  if (!source || source !== frame()?.contentWindow) return;
  const { site } = data;
  const link = document.querySelector("[data-selected-site]");
  const url = new URL(link.dataset.selectedSite, location.href);
  url.searchParams.set("q", site);
  Object.assign(link, { href: url, textContent: `Open the page of ${site}`, hidden: !site });
}

addEventListener("message", offerLink);
addEventListener("atlas:theme", sendTheme);
document.addEventListener("load", ({ target }) => target === frame() && sendTheme(), { capture: true });
sendTheme();
