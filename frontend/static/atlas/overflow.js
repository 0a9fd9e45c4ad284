// Marks the tables that are wider than their room, so that the page can say that there is more.

const watcher = new ResizeObserver((entries) => {
  for (const { target } of entries) target.classList.toggle("overflowing", target.scrollWidth > target.clientWidth + 1);
});

function watch() {
  watcher.disconnect();
  document.querySelectorAll(".scroller").forEach((scroller) => watcher.observe(scroller));
}

addEventListener("atlas:swapped", watch);
watch();
