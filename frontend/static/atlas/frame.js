// Tells the article how tall a framed chart is. The script in the embed code sets the frame's height to that.
// A chart's own file holds this as it is, so it imports nothing.

function tellHeight() {
  if (document.querySelector(".chart.loading")) return;
  parent.postMessage({ crawlAtlasHeight: Math.ceil(document.body.getBoundingClientRect().height) }, "*");
}

new ResizeObserver(tellHeight).observe(document.body);
addEventListener("atlas:drawn", tellHeight);
