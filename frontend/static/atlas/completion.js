// Completes the last name in a comma-separated field, from the JSON of the table that holds the names.

const suggestions = Object.assign(document.createElement("datalist"), { id: "suggestions" });
document.body.append(suggestions);
let request;

async function suggest({ target: field, inputType, type }) {
  if (!field.dataset?.complete) return;
  if (type === "input" && (!inputType || inputType === "insertReplacementText")) {
    field.dispatchEvent(new Event("change", { bubbles: true })); // a suggestion was picked
  }
  const [, chosen, typed] = field.value.match(/^(.*(?<!\\),\s*|)(.*)$/);
  const url = new URL(field.dataset.complete, location);
  url.searchParams.set("q", typed.trim());
  request?.abort();
  request = new AbortController();
  try {
    const { rows } = await (await fetch(url, { signal: request.signal })).json();
    const names = rows.map((row) => row[field.dataset.column].replaceAll(",", "\\,"));
    suggestions.replaceChildren(...names.map((name) => new Option("", chosen + name)));
    field.setAttribute("list", suggestions.id);
  } catch {
    // A newer keystroke took over, or the server is away. The field works without suggestions.
  }
}

addEventListener("focusin", suggest);
addEventListener("input", suggest);
