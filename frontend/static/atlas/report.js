// Paper is white and has a width of its own, so every chart is drawn for it, and again for the screen afterwards.
// The report holds this as it is, so it imports nothing.

const PAPER_PIXELS = 780; // report.css shrinks it to the sheet, which makes its labels as small as a table's
let unfolded = [];

function drawFor(theme, width) {
  document.documentElement.dataset.theme = theme;
  document.querySelectorAll("[data-chart]").forEach((chart) => (chart.dataset.width = width));
  dispatchEvent(new Event("atlas:theme"));
}

addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("details:not([open])")];
  unfolded.forEach((notes) => (notes.open = true));
  drawFor("light", PAPER_PIXELS);
});
addEventListener("afterprint", () => {
  unfolded.forEach((notes) => (notes.open = false));
  drawFor("", "");
});
