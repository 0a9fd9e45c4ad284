// Paper is white and has a width of its own, so every chart is drawn for it, and again for the screen afterwards.
// The report holds this as it is, so it imports nothing.

// report.css shrinks each chart to the sheet, and these widths make its labels as small as a table's.
const paperWidth = (chart) => (chart.matches(".chord") ? 560 : 780);
let unfolded = [];

function drawFor(theme, widthOf) {
  document.documentElement.dataset.theme = theme;
  document.querySelectorAll("[data-chart]").forEach((chart) => (chart.dataset.width = widthOf(chart)));
  dispatchEvent(new Event("atlas:theme"));
}

addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("details:not([open])")];
  unfolded.forEach((notes) => (notes.open = true));
  drawFor("light", paperWidth);
});
addEventListener("afterprint", () => {
  unfolded.forEach((notes) => (notes.open = false));
  drawFor("", () => "");
});
