// Lets a reader explore a chart's marks by pointer, touch or keyboard: Tab reaches the chart, arrows move, Enter opens.
// A finger cannot hover, so its first tap shows a mark's value, and a second one opens it.
// A chart's own file holds this as it is, so it imports nothing.

const DIRECTIONS = { ArrowRight: [1, 0], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowUp: [0, -1] };
const DRAG_PIXELS = 8;

const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
tip.setAttribute("aria-hidden", "true"); // the mark's own label says the same
document.body.append(tip);

let tapped = null; // the datum whose tip a tap has opened

function showTip(text, x, y) {
  tip.hidden = !text;
  tip.textContent = text;
  if (tapped?.link) tip.append(Object.assign(document.createElement("u"), { textContent: "Tap again to open" }));
  tip.classList.toggle("tappable", Boolean(tapped?.link));
  tip.style.left = "0"; // so that the screen's edge does not narrow it
  tip.style.left = `${Math.max(4, Math.min(x + 12, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${y + 16 + tip.offsetHeight > innerHeight ? y - tip.offsetHeight - 10 : y + 16}px`;
}

function hideTip() {
  tip.hidden = true;
  tapped = null;
}

const datumOf = (element) => element.__data__?.datum ?? {};

function follow({ link, subject }) {
  if (!link || !dispatchEvent(new CustomEvent("atlas:follow", { cancelable: true, detail: subject }))) return;
  open(link, window === window.top ? "_self" : "_blank");
}

// The next cell in a grid's row or column. If there is none, the nearest on that side, so that every cell can be reached.
function nextCell(cells, from, [across, down]) {
  const [{ x, y }, ahead] = [from.__data__, []];
  for (const cell of cells) {
    const [dx, dy] = [cell.__data__.x - x, cell.__data__.y - y];
    const [along, aside] = [dx * across + dy * down, Math.abs(dx * down + dy * across)];
    if (along > 0) ahead.push({ cell, along, aside });
  }
  return ahead.sort((one, other) => one.aside - other.aside || one.along - other.along)[0]?.cell ?? from;
}

function makeExplorable({ target: container, detail: view }) {
  const svg = container.querySelector("svg");
  const marks = [...svg.querySelectorAll('g[class*="focusable"] > path')];
  marks.forEach((mark, position) => (mark.tabIndex = position ? -1 : 0));

  svg.addEventListener("pointermove", ({ target, x, y, pointerType }) => {
    if (pointerType === "touch") return;
    showTip(datumOf(target).tip, x, y);
    target.style.cursor = datumOf(target).link ? "pointer" : "";
  });
  svg.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || hideTip());
  let pressed;
  svg.addEventListener("pointerdown", (event) => (pressed = event));
  svg.addEventListener("click", ({ target, x, y }) => {
    // A drag that turns a chart may end on the mark where it began.
    const wasDragged = pressed && Math.hypot(x - pressed.x, y - pressed.y) > DRAG_PIXELS;
    const isFirstTap = pressed?.pointerType === "touch" && datumOf(target) !== tapped;
    pressed = null;
    if (wasDragged) return;
    if (!isFirstTap) return follow(datumOf(target));
    tapped = datumOf(target);
    showTip(tapped.tip, x, y);
  });

  svg.onkeydown = (event) => {
    const position = marks.indexOf(event.target);
    if (position < 0) return;
    if (event.key === "Enter") follow(datumOf(event.target));
    if (event.key === "Escape") hideTip();
    const direction = DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    const inTurn = marks.at((position + direction[0] + direction[1]) % marks.length);
    (container.matches(".heat-map") ? nextCell(marks, event.target, direction) : inTurn).focus();
  };
  for (const mark of marks) {
    mark.onfocus = () => {
      const { x, y, width, height } = mark.getBoundingClientRect();
      showTip(datumOf(mark).tip, x + width / 2, y + height / 2);
      view.signal("active", datumOf(mark)).runAsync();
    };
    mark.onblur = () => {
      hideTip();
      view.signal("active", null).runAsync();
    };
  }
}

// Pressing the tip would take the focus from its mark, and so hide it before the click.
tip.addEventListener("mousedown", (event) => event.preventDefault());
tip.addEventListener("click", () => follow(tapped));
addEventListener("pointerdown", ({ target }) => target.closest(".chart, .tip") || hideTip());
addEventListener("scroll", () => tapped && hideTip(), { capture: true });
addEventListener("atlas:drawn", makeExplorable);
addEventListener("atlas:swapped", hideTip);
