// Lets a reader explore a chart's marks by pointer or keyboard: Tab reaches the chart, arrows move, Enter opens.

const STEP_BY_KEY = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
const DRAG_PIXELS = 8;

const tip = Object.assign(document.createElement("div"), { className: "tip", hidden: true });
tip.setAttribute("aria-hidden", "true"); // the mark's own label says the same
document.body.append(tip);

function showTip(text, x, y) {
  tip.hidden = !text;
  tip.textContent = text;
  tip.style.left = `${Math.max(4, Math.min(x + 12, innerWidth - tip.offsetWidth - 8))}px`;
  tip.style.top = `${y + 16 + tip.offsetHeight > innerHeight ? y - tip.offsetHeight - 10 : y + 16}px`;
}

const hideTip = () => (tip.hidden = true);
const datumOf = (element) => element.__data__?.datum ?? {};

export function makeExplorable(container, view, follow) {
  const svg = container.querySelector("svg");
  const marks = [...svg.querySelectorAll('g[class*="focusable"] > path')];
  marks.forEach((mark, position) => (mark.tabIndex = position ? -1 : 0));

  svg.addEventListener("pointermove", ({ target, clientX, clientY }) => {
    showTip(datumOf(target).tip, clientX, clientY);
    target.style.cursor = datumOf(target).link ? "pointer" : "";
  });
  svg.addEventListener("pointerleave", hideTip);
  // A drag that turns a chart may end on the mark where it began.
  let pressed;
  svg.addEventListener("pointerdown", (event) => (pressed = event));
  svg.addEventListener("click", ({ target, x, y }) => {
    const wasDragged = pressed && Math.hypot(x - pressed.x, y - pressed.y) > DRAG_PIXELS;
    pressed = null;
    if (!wasDragged) follow(datumOf(target));
  });

  svg.onkeydown = (event) => {
    const position = marks.indexOf(event.target);
    if (position < 0) return;
    if (event.key === "Enter") follow(datumOf(event.target));
    if (event.key === "Escape") hideTip();
    if (event.key in STEP_BY_KEY) {
      event.preventDefault();
      marks.at((position + STEP_BY_KEY[event.key]) % marks.length).focus();
    }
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

addEventListener("atlas:swapped", hideTip);
