// A click that comes before the page has caught up with its fields would act on the old figures. So it waits, and
// then goes to whatever has taken its target's place.

import { linkTo } from "./charts.js";
import { catchUp, isBehind } from "./live.js";
import { placeOf } from "./places.js";

const CLICKABLE = "a[href], summary, [data-copy], .actions button, .keep";

let repeating = false;

async function holdBack(event) {
  const target = event.target.closest(CLICKABLE);
  if (repeating || !target || !isBehind()) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  const findTarget = placeOf(target);
  const followsFilters = target.closest("[data-swap]") && !target.closest("nav"); // tabs are a way out of a refusal
  if (!(await catchUp()) && followsFilters) return;
  // A row that the filters took away has no successor.
  const successor = findTarget();
  if (successor && event.type !== "contextmenu" && event.button < 2) repeat(successor, event);
}

function repeat(element, { button, ctrlKey, metaKey, shiftKey }) {
  if (element.href && (button === 1 || ctrlKey || metaKey || shiftKey)) return open(element.href, "_blank", "noreferrer");
  repeating = true;
  element.focus({ preventScroll: true });
  element.click();
  repeating = false;
}

// A mark's link carries the filters, so it is taken from the charts that show what the fields say.
async function holdBackMark(event) {
  if (!isBehind()) return;
  event.preventDefault();
  const link = (await catchUp()) && linkTo(event.detail);
  if (link) location.assign(link);
}

addEventListener("atlas:follow", holdBackMark);
for (const type of ["click", "auxclick", "contextmenu"]) addEventListener(type, holdBack, { capture: true });
