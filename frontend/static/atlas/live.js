// Updates a page without reloading it. The server renders everything; this fetches and swaps.
//   form[data-live]  fetches as its fields change, and swaps the [data-swap] regions
//   a[data-live]     swaps the whole page's content
//   [data-poll]      fetches again after a moment, for as long as the attribute keeps coming back

const TYPING_PAUSE = 200;
const POLL_PAUSE = 1500;

const markupById = new Map();
let request, typingTimer, pollTimer;

async function load(url, { whole = false, remember = false, quiet = false } = {}) {
  request?.abort();
  clearTimeout(pollTimer);
  const { signal } = (request = new AbortController());
  if (!quiet) document.body.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(url, { signal });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    if (!response.ok) return complain(fresh.getElementById("problem")?.textContent ?? "The server could not answer.");
    if (remember && response.url !== location.href) history.pushState(null, "", response.url);
    swap(fresh, whole);
    complain("");
  } catch (error) {
    if (!signal.aborted) complain("The server cannot be reached. Check your connection, and try again.");
  } finally {
    if (!signal.aborted) {
      document.body.removeAttribute("aria-busy");
      poll();
    }
  }
}

function swap(fresh, whole) {
  const regions = [...document.querySelectorAll("[data-swap]")];
  if (whole || regions.some(({ id }) => !fresh.getElementById(id))) {
    const main = document.querySelector("main");
    main.replaceChildren(...activate(fresh.querySelector("main")).childNodes);
    main.focus({ preventScroll: true });
    document.title = fresh.title;
    markupById.clear();
  } else {
    for (const region of regions) {
      const replacement = activate(fresh.getElementById(region.id));
      // Leave alone what did not change, so that polling closes no menu and steals no click.
      const markup = replacement.outerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
      if (markupById.get(region.id) === markup) continue;
      markupById.set(region.id, markup);
      region.toggleAttribute("data-poll", replacement.hasAttribute("data-poll"));
      region.replaceChildren(...replacement.childNodes);
    }
  }
  dispatchEvent(new Event("atlas:swapped"));
}

// DOMParser reads <noscript> as markup, and its images would load once they joined the page.
function activate(element) {
  element.querySelectorAll("noscript").forEach((fallback) => fallback.remove());
  return element;
}

function complain(message) {
  document.querySelectorAll("[data-problem]").forEach((place) => (place.textContent = message));
}

function poll() {
  if (document.querySelector("[data-poll]")) pollTimer = setTimeout(load, POLL_PAUSE, location.href, { quiet: true });
}

function apply(form) {
  clearTimeout(typingTimer);
  const fields = [...new FormData(form)].filter(([name, value]) => value && name !== "csrfmiddlewaretoken");
  const query = new URLSearchParams(fields).toString().replaceAll("%2C", ",");
  load(`${location.pathname}?${query}`, { remember: form.method === "get" });
}

function keepSliderAndNumberTogether(field) {
  const partner = field.dataset.mirrors
    ? document.getElementById(field.dataset.mirrors)
    : field.id && field.form.querySelector(`[data-mirrors="${field.id}"]`);
  if (partner) partner.value = field.value || 0;
}

function applySoon({ target: field, type }) {
  if (!field.form?.matches("[data-live]")) return;
  keepSliderAndNumberTogether(field);
  // Half a language code or a library's name means nothing, so such fields wait until they are left.
  const waitsUntilLeft = field.type === "text" && field.name !== "q";
  if (type !== (waitsUntilLeft ? "change" : "input")) return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(apply, TYPING_PAUSE, field.form);
}

addEventListener("input", applySoon);
addEventListener("change", applySoon);
addEventListener("submit", (event) => {
  if (!event.target.matches("[data-live][method=get]")) return;
  event.preventDefault();
  apply(event.target);
});
addEventListener("click", (event) => {
  const link = event.target.closest("a[data-live]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  load(link.href, { whole: true, remember: true });
});
addEventListener("popstate", () => load(location.href, { whole: true }));
poll();
