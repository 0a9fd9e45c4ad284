// `colours` and `leaders` come from the server. `graph` is d3graph's data, which it draws once the document has loaded.

const ARROW_LENGTH = 7;

for (const site of graph.nodes) site.node_color = colours[site.node_name];

// An arrow must end at the rim of its target, so each radius has a marker of its own.
function addArrows() {
  const radiusOf = ({ target }) => Math.ceil(target.node_size);
  const links = d3.selectAll(".link").attr("marker-end", (link) => `url(#arrow-${radiusOf(link)})`);
  d3.select("defs").selectAll(".arrow").data([...new Set(links.data().map(radiusOf))]).enter().append("marker")
    .attr({ class: "arrow", orient: "auto", markerUnits: "userSpaceOnUse", markerWidth: ARROW_LENGTH, markerHeight: 5 })
    .attr({ id: (radius) => `arrow-${radius}`, refX: (radius) => ARROW_LENGTH + radius, refY: 2.5 })
    .append("path").attr("d", `M0,0 L${ARROW_LENGTH},2.5 L0,5 Z`);
}

function colourLinks() {
  d3.selectAll(".link").each(function ({ source, target }) {
    if (source.node_color === target.node_color) this.style.setProperty("--group", source.node_color);
    else this.classList.add("crossing");
  });
}

// The sandbox lets the frame open no page, so the page around it offers the link.
function reportSelection(event) {
  if (event.defaultPrevented && !event.target.closest(".node")) return; // the view was dragged
  const clicked = event.target.closest(".node:not(.selected)");
  for (const node of document.querySelectorAll(".node")) node.classList.toggle("selected", node === clicked);
  parent.postMessage({ site: clicked?.__data__.node_name }, "*");
}

addEventListener("message", ({ source, data }) => {
  if (source === parent) document.documentElement.style.colorScheme = data.scheme;
});
addEventListener("DOMContentLoaded", () => {
  addArrows();
  colourLinks();
  d3.selectAll(".node").classed("leads", (site) => leaders.includes(site.node_name));
  document.getElementById("graphContainer").addEventListener("click", reportSelection, { capture: true });
});
