// Draws each [data-chart] from the Vega spec inside it, and again when its width or the theme changes.
// A chart's own file holds this as it is, so it imports nothing. Others hear of a chart by the event atlas:drawn.

const THEME_COLOURS = ["paper", "ink", "muted", "rule", "wash", "accent"];

const charts = new Map();
let vegaLoaded = window.vegaEmbed;

function loadVega(src) {
  return (vegaLoaded ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

// A custom property holds light-dark(…) as text. Only a real property resolves it to a colour.
function themeColour(container, name) {
  container.style.outlineColor = `var(--${name})`;
  const colour = getComputedStyle(container).outlineColor;
  container.style.outlineColor = "";
  return colour;
}

async function draw(container) {
  const chart = charts.get(container);
  const spec = JSON.parse(chart.source);
  spec.width = Number(container.dataset.width) || chart.width; // the report sets one for paper
  for (const signal of spec.signals) {
    if (signal.name === "box") signal.value = spec.width;
    if (THEME_COLOURS.includes(signal.name)) signal.value = themeColour(container, signal.name);
  }
  try {
    // Vega measures each label once, so the font must be there by then.
    await Promise.all([loadVega(container.dataset.vega), document.fonts.load("12px Inter").catch(reportError)]);
    chart.drawn?.finalize();
    // `ast` interprets expressions, where Vega would otherwise need unsafe-eval.
    const options = { ast: true, renderer: "svg", actions: false, defaultStyle: false, tooltip: false };
    chart.drawn = await vegaEmbed(container, spec, options);
  } catch (error) {
    container.textContent = "The chart could not be drawn. Reload the page, or download it as an image.";
    throw error;
  } finally {
    container.classList.remove("loading");
    container.style.minHeight = "";
  }
  container.dispatchEvent(new CustomEvent("atlas:drawn", { bubbles: true, detail: chart.drawn.view }));
}

export function linkTo(subject) {
  const rows = [...charts.values()].flatMap(({ source }) => JSON.parse(source).data).flatMap(({ values }) => values ?? []);
  return rows.find((row) => String(row.subject) === String(subject))?.link;
}

function redraw(container) {
  const chart = charts.get(container);
  chart.queue = chart.queue.then(() => charts.has(container) && draw(container)).catch(reportError);
}

const widths = new ResizeObserver((entries) => {
  for (const { target, contentRect } of entries) {
    const chart = charts.get(target);
    const width = Math.floor(contentRect.width);
    if (chart && width && width !== chart.width) {
      chart.width = width;
      redraw(target);
    }
  }
});

function findCharts() {
  for (const [container, chart] of charts) {
    if (container.isConnected) continue;
    chart.drawn?.finalize();
    widths.unobserve(container);
    charts.delete(container);
  }
  for (const container of document.querySelectorAll("[data-chart]")) {
    if (charts.has(container)) continue;
    charts.set(container, { source: container.querySelector("script").textContent, queue: Promise.resolve() });
    container.classList.add("loading");
    container.style.minHeight = `${Math.min(container.dataset.height, container.clientWidth)}px`;
    widths.observe(container);
  }
}

const redrawAll = () => [...charts.keys()].forEach(redraw);
addEventListener("atlas:swapped", findCharts);
addEventListener("atlas:theme", redrawAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redrawAll);
findCharts();
