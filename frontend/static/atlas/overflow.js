// Marks the tables and charts that are wider than their room, so that the page can say that there is more.
// A chart's own file holds this as it is, so it imports nothing.

const mark = (scroller) => scroller.classList.toggle("overflowing", scroller.scrollWidth > scroller.clientWidth + 1);
const watcher = new ResizeObserver((entries) => entries.forEach(({ target }) => mark(target)));

function watchTables() {
  watcher.disconnect();
  document.querySelectorAll(".scroller, #changelist .results").forEach((scroller) => watcher.observe(scroller));
}

// A chart learns how far it is scrolled, so that it can keep its labels in view.
function watchChart({ target: chart, detail: view }) {
  mark(chart);
  chart.onscroll = () => view.signal("scrolled", chart.scrollLeft).runAsync();
}

addEventListener("atlas:drawn", watchChart);
addEventListener("atlas:swapped", watchTables);
watchTables();
