// Updates a page without reloading it. The server renders everything; this fetches and swaps.
//   form[data-live]  fetches as its fields change, and swaps the [data-swap] regions
//   [data-answer]    is hidden while what the form asks is refused
//   [data-most-bytes] keeps its form from being sent with more
//   [data-unfold]    opens the <details> that it arrives in
//   a[data-live]     swaps the whole page's content
//   [data-poll]      fetches again after a moment, for as long as the attribute keeps coming back

import { rememberReader } from "./places.js";

const TYPING_PAUSE = 200;
const POLL_PAUSE = 1500;
const FIELD_BYTES = 500; // for the heading that each field is sent with

const markupById = new Map();
const queryByForm = new WeakMap(); // what each form last asked for, or null if that failed
let shownAddress = location.pathname + location.search;
let request, typingTimer, pollTimer;
let arriving = null; // the update that a reader asked for, until it shows
let pressing = null; // a press of the pointer, until its click has been dispatched

// Resolves to whether the page now shows the URL.
async function load(url, { whole = false, record = null, quiet = false, body = null } = {}) {
  request?.abort();
  clearTimeout(pollTimer);
  const { signal } = (request = new AbortController());
  if (!quiet) document.body.setAttribute("aria-busy", "true");
  try {
    const response = await fetch(url, { signal, body, method: body ? "POST" : "GET" });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    await pressing; // a link that is replaced between press and release gets no click
    signal.throwIfAborted();
    if (!response.ok) {
      complain(fresh.getElementById("problem")?.textContent ?? "The server could not answer.");
      return false;
    }
    if (record && response.url !== location.href) history[record](null, "", response.url);
    shownAddress = location.pathname + location.search;
    swap(fresh, whole);
    complain("");
    return true;
  } catch (error) {
    if (!signal.aborted) complain("The server cannot be reached. Check your connection, and try again.");
    return false;
  } finally {
    if (!signal.aborted) {
      document.body.removeAttribute("aria-busy");
      poll();
    }
  }
}

function show(url, options) {
  clearTimeout(typingTimer);
  const update = load(url, options).finally(() => arriving === update && (arriving = null));
  return (arriving = update);
}

function swap(fresh, whole) {
  const main = document.querySelector("main");
  const lacksRegion = [...main.querySelectorAll("[data-swap]")].some(({ id }) => !fresh.getElementById(id));
  const restoreReader = rememberReader();
  if (whole || lacksRegion) {
    main.replaceChildren(...activate(fresh.querySelector("main")).childNodes);
    document.title = fresh.title;
    markupById.clear();
  }
  for (const region of document.querySelectorAll("[data-swap]")) {
    const replacement = fresh.getElementById(region.id);
    if (!replacement) continue; // it came with the main content
    // Leave alone what did not change, so that polling closes no menu and steals no click.
    const markup = activate(replacement).outerHTML.replace(/name="csrfmiddlewaretoken" value="\w+"/g, "");
    if (markupById.get(region.id) === markup) continue;
    markupById.set(region.id, markup);
    region.toggleAttribute("data-poll", replacement.hasAttribute("data-poll"));
    region.replaceChildren(...replacement.childNodes);
    region.querySelector("[data-unfold]")?.closest("details")?.setAttribute("open", "");
  }
  if (!restoreReader() && (whole || lacksRegion)) main.focus({ preventScroll: true });
  dispatchEvent(new Event("atlas:swapped"));
}

// DOMParser reads <noscript> as markup, and its images would load once they joined the page.
function activate(element) {
  element.querySelectorAll("noscript").forEach((fallback) => fallback.remove());
  return element;
}

function complain(message) {
  document.querySelectorAll("[data-answer]").forEach((answer) => answer.classList.toggle("outdated", Boolean(message)));
  document.querySelectorAll("[data-problem]").forEach((place) => (place.textContent = message));
}

function poll() {
  if (document.querySelector("[data-poll]")) pollTimer = setTimeout(load, POLL_PAUSE, location.href, { quiet: true });
}

function queryOf(form) {
  const fields = [...new FormData(form)]
    .map(([name, value]) => [name, value instanceof File ? value.name : value])
    .filter(([name, value]) => value && name !== "csrfmiddlewaretoken");
  return new URLSearchParams(fields).toString().replaceAll("%2C", ",");
}

function hasChanged(form) {
  if (!queryByForm.has(form)) {
    const asServed = form.cloneNode(true);
    asServed.reset();
    queryByForm.set(form, queryOf(asServed));
  }
  return queryByForm.get(form) !== queryOf(form);
}

async function apply(form, record = "pushState") {
  const query = queryOf(form);
  queryByForm.set(form, query);
  const shown = await (form.method === "get" ? show(`${location.pathname}?${query}`, { record }) : preview(form));
  if (!shown && queryByForm.get(form) === query) queryByForm.set(form, null);
  return shown;
}

// The server would cut such a request off, and what was typed would be lost.
function refuseIfTooLarge(form) {
  const limit = form.querySelector("[data-most-bytes]")?.dataset;
  if (!limit) return false;
  const size = (value) => new Blob([value instanceof File ? value : value.replaceAll("\n", "\r\n")]).size;
  const total = [...new FormData(form).values()].reduce((sum, value) => sum + size(value) + FIELD_BYTES, 0);
  if (total < limit.mostBytes) return false;
  request?.abort();
  document.body.removeAttribute("aria-busy");
  complain(limit.tooLarge);
  return true;
}

// A list of domains would not fit in a URL.
function preview(form) {
  if (refuseIfTooLarge(form)) return false;
  const body = new FormData(form);
  body.set("preview", "1");
  return show(location.pathname, { body });
}

function changedFilters() {
  return [...document.querySelectorAll("form[data-live][method=get]")].find(hasChanged);
}

// Whether the page does not yet show what its fields say.
export const isBehind = () => Boolean(arriving || changedFilters());

// Resolves to whether it does now. It may not, since what was typed can be refused.
export async function catchUp(record) {
  const form = changedFilters();
  await (form ? apply(form, record) : arriving);
  return !isBehind();
}

function keepSliderAndNumberTogether(field) {
  const partner = field.dataset.mirrors
    ? document.getElementById(field.dataset.mirrors)
    : field.id && field.form.querySelector(`[data-mirrors="${field.id}"]`);
  if (partner) partner.value = field.value || 0;
}

function applySoon({ target: field, type }) {
  const { form } = field;
  if (!form?.matches("[data-live]")) return;
  keepSliderAndNumberTogether(field);
  // Half a language code or a library's name means nothing, so such fields wait until they are left.
  const waitsUntilLeft = field.type === "text" && field.name !== "q";
  if (type === "input") clearTimeout(typingTimer); // the field that was just left must wait for this one
  if (type !== (waitsUntilLeft ? "change" : "input")) return;
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => form.isConnected && hasChanged(form) && apply(form), TYPING_PAUSE);
}

addEventListener("input", applySoon);
addEventListener("change", applySoon);
addEventListener("submit", (event) => {
  if (refuseIfTooLarge(event.target)) event.preventDefault();
  if (!event.target.matches("[data-live][method=get]")) return;
  event.preventDefault();
  apply(event.target);
});
addEventListener("click", (event) => {
  const link = event.target.closest("a[data-live]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  show(link.href, { whole: true, record: "pushState" });
});
addEventListener("pointerdown", ({ target, button }) => {
  if (button > 1 || !target.closest("[data-swap]")) return;
  pressing = new Promise((released) => {
    for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
      addEventListener(type, () => setTimeout(released), { once: true });
    }
  });
});
addEventListener("popstate", () => {
  // A link within the page, such as the one that skips to the content, changes only the fragment.
  if (location.pathname + location.search !== shownAddress || isBehind()) show(location.href, { whole: true });
});
// On the way back from another page, the browser refills the fields as they were left, whatever the URL says.
addEventListener("pageshow", () => setTimeout(catchUp, 0, "replaceState"));
poll();
