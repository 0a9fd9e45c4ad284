// Suggests names in a [data-suggests] field: the dataset's own, unless it has a [data-source].
// In one that takes several, it completes the last.

const suggestions = Object.assign(document.createElement("datalist"), { id: "suggestions" });
document.body.append(suggestions);
let request;

async function suggest({ target: field, inputType, type }) {
  if (field.dataset?.suggests === undefined) return;
  if (type === "input" && (!inputType || inputType === "insertReplacementText")) {
    field.dispatchEvent(new Event("change", { bubbles: true })); // a suggestion was picked
  }
  const takesSeveral = "several" in field.dataset;
  const [, chosen, typed] = field.value.match(takesSeveral ? /^(.*(?<!\\),\s*|)(.*)$/ : /^()(.*)$/);
  const url = new URL(field.dataset.source ?? document.querySelector("main").dataset.suggestions, location);
  url.searchParams.set("of", field.dataset.suggests);
  url.searchParams.set("q", typed.trim());
  request?.abort();
  request = new AbortController();
  try {
    const { names } = await (await fetch(url, { signal: request.signal })).json();
    const values = names.map((name) => chosen + (takesSeveral ? name.replaceAll(",", "\\,") : name));
    suggestions.replaceChildren(...values.map((value) => new Option("", value)));
    field.setAttribute("list", suggestions.id);
  } catch {
    // A newer keystroke took over, or the server is away. The field works without suggestions.
  }
}

addEventListener("focusin", suggest);
addEventListener("input", suggest);
