// Follows an a[data-onward] as soon as the page has one.

function goOnward() {
  const link = document.querySelector("a[data-onward]");
  if (!link) return;
  link.removeAttribute("data-onward");
  history.replaceState(null, "", location.pathname); // so that Back stays here
  location.assign(link.href);
}

addEventListener("atlas:swapped", goOnward);
// Before the page has loaded, the browser would drop it from its history.
addEventListener("load", () => setTimeout(goOnward));
