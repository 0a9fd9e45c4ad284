// d3graph neither fits a network to its window nor keeps labels apart. `graph` is its data, which it draws
// once the document has loaded.

function fitToWindow() {
  const width = Math.max(innerWidth - 70, 1), height = Math.max(innerHeight - 80, 1);
  for (const site of graph.nodes) {
    site.x = site.px = innerWidth / 2 + site.place[0] * width / 2;
    site.y = site.py = innerHeight / 2 - 5 + site.place[1] * height / 2;
  }
  for (const canvas of document.querySelectorAll("canvas")) canvas.width = innerWidth;
}

function overlap(a, b, gap) {
  return a.left < b.right + gap && b.left < a.right + gap && a.top < b.bottom + gap && b.top < a.bottom + gap;
}

// Names as many sites as fit without overlap, those drawn on top first.
function chooseLabels(view) {
  const zoom = d3.transform(view.getAttribute("transform")).scale[0];
  view.style.setProperty("--zoom", zoom);
  const nodes = [...view.querySelectorAll(".node")].reverse();
  for (const node of nodes) {
    d3.select(node).select("text").attr({dx: 0, dy: -node.__data__.node_size - 3 / zoom});
  }
  const boxes = nodes.map(node => node.querySelector("text").getBoundingClientRect());
  const circles = nodes.map(node => node.querySelector(".node-shape").getBoundingClientRect());
  const taken = [];
  nodes.forEach((node, index) => {
    const box = boxes[index];
    const dimmed = Number(node.style.opacity) < 0.5;
    const inside = box.left >= 0 && box.right <= innerWidth && box.top >= 0;
    const free = !taken.some(other => overlap(box, other, 8));
    // Earlier sites would cover part of the name.
    const covered = circles.slice(0, index).some(circle => overlap(box, circle, -2));
    if (node.classList.toggle("named", !dimmed && inside && free && !covered)) taken.push(box);
  });
}

const shrink = Math.max(0.6, Math.min(1, Math.sqrt(innerWidth / 1000)));
for (const site of graph.nodes) site.node_size *= shrink;
fitToWindow();

// Hands d3graph a simulation that we can reach too.
const simulation = d3.layout.force();
d3.layout.force = () => simulation;

addEventListener("DOMContentLoaded", () => {
  const view = document.querySelector("#graphContainer svg > g");
  let timer;
  const relabel = () => { clearTimeout(timer); timer = setTimeout(chooseLabels, 50, view); };
  new MutationObserver(relabel).observe(view, {attributeFilter: ["transform"]});
  addEventListener("resize", fitToWindow);
  addEventListener("pointerup", relabel, true);
  // Every site has its place, so one frame draws all there is to draw.
  simulation.on("tick.rest", () => { simulation.stop(); relabel(); });
});
