// Keeps tables and charts readable where they are wider than their room. No figure may be cut so that it looks whole.
// A chart's own file holds this as it is, so it imports nothing.

const LEEWAY = 2; // pixels
const WIDEST_VEILED = 240; // a wider column holds sentences, which are plainly cut

function mark(scroller) {
  return scroller.classList.toggle("overflowing", scroller.scrollWidth > scroller.clientWidth + 1);
}

// A column can be cut by the edge, or by a column that stays in view.
function veilCutColumns(scroller) {
  const [first, ...others] = scroller.querySelectorAll("thead th");
  const stays = (heading) => heading && getComputedStyle(heading).position === "sticky";
  const last = stays(others.at(-1)) && others.pop();
  const start = stays(first) ? first.getBoundingClientRect().right : -Infinity;
  const end = last ? last.getBoundingClientRect().left : scroller.getBoundingClientRect().right;
  const boxes = others.map((heading) => heading.getBoundingClientRect());
  scroller.style.setProperty("--scrolled", `${scroller.scrollLeft}px`);
  others.forEach((heading, number) => {
    const { left, right, width } = boxes[number];
    const straddles = (edge) => left + LEEWAY < edge && edge < right - LEEWAY;
    const isCut = scroller.matches(".overflowing") && width <= WIDEST_VEILED && [start, end].some(straddles);
    if (isCut === heading.classList.contains("cut")) return;
    for (const row of heading.closest("table").rows) row.cells[heading.cellIndex]?.classList.toggle("cut", isCut);
  });
}

function fit(scroller) {
  mark(scroller);
  veilCutColumns(scroller);
}

// A table may grow within a scroller that does not, as when the font arrives.
const watcher = new ResizeObserver((entries) => entries.forEach(({ target }) => fit(target.closest(".scroller, .results"))));

function watchTables() {
  watcher.disconnect();
  for (const scroller of document.querySelectorAll(".scroller, #changelist .results")) {
    [scroller, ...scroller.children].forEach((one) => watcher.observe(one));
    scroller.onscroll = () => veilCutColumns(scroller);
  }
}

// A heat map learns which part of it is in view, so that it can keep its names there.
const heatMaps = new Map();

function tellWhatIsInView(view, chart) {
  const { top, bottom } = chart.getBoundingClientRect();
  const right = chart.scrollLeft + chart.clientWidth - view.origin()[0];
  const inView = { left: chart.scrollLeft, right, top: bottom > 0 ? Math.max(0, -top) : 0 };
  if (JSON.stringify(inView) !== JSON.stringify(view.signal("inView"))) view.signal("inView", inView).runAsync();
}

function watchChart({ target: chart, detail: view }) {
  mark(chart);
  if (!chart.matches(".heat-map")) return;
  heatMaps.set(chart, view);
  tellWhatIsInView(view, chart);
}

function followScrolling() {
  heatMaps.forEach((view, chart) => (chart.isConnected ? tellWhatIsInView(view, chart) : heatMaps.delete(chart)));
}

addEventListener("atlas:drawn", watchChart);
addEventListener("atlas:swapped", watchTables);
addEventListener("scroll", followScrolling, { capture: true, passive: true });
watchTables();
