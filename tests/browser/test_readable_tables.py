"""On a phone, every value of every table can be read, wherever the table is scrolled to."""

import pytest

from studies.registry import TABLES

# It measures the text itself, and knows nothing of how the page keeps it readable but that a blur hides a figure.
FAULTS = """async () => {
  const faults = new Set();
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const rectsOf = (node, start, end) => {
    const range = document.createRange();
    range.setStart(node, start);
    range.setEnd(node, end);
    return [...range.getClientRects()];
  };
  const textsIn = (cell) => {
    const [walker, nodes] = [document.createTreeWalker(cell, NodeFilter.SHOW_TEXT), []];
    while (walker.nextNode()) nodes.push(walker.currentNode);
    const isSeen = (element) => element.checkVisibility() && !element.closest(".unseen");
    return nodes.filter((node) => node.data.trim() && isSeen(node.parentElement));
  };
  document.querySelectorAll("details.fold").forEach((fold) => (fold.open = true));
  await document.fonts.ready;
  await frame();
  const scrollers = [...document.querySelectorAll(".scroller")];
  for (const scroller of scrollers) {
    const cells = [...scroller.querySelectorAll("tr:nth-child(-n + 6) > *")].filter((cell) => textsIn(cell).length);
    const fault = (cell, what) => faults.add(`${scroller.ariaLabel}: “${cell.innerText.slice(0, 30)}” ${what}`);
    for (const cell of cells) {
      const own = cell.getBoundingClientRect();
      for (const node of textsIn(cell)) {
        if (parseFloat(getComputedStyle(node.parentElement).fontSize) < 11) fault(cell, "is too small");
        if (rectsOf(node, 0, node.length).some((rect) => rect.right > own.right + 1)) fault(cell, "leaves its cell");
        for (const word of node.data.matchAll(/(?<=^|\\s)(?:[a-z]{2,16}|[\\d.,]{2,}%?)(?=$|\\s)/gi)) {
          if (rectsOf(node, word.index, word.index + word[0].length).length > 1) fault(cell, "breaks in mid-word");
        }
      }
    }
    const [unread, most] = [new Set(cells), scroller.scrollWidth - scroller.clientWidth];
    for (let at = 0; at < most + 37; at += 37) {
      scroller.scrollLeft = at;
      await frame();
      const room = scroller.getBoundingClientRect();
      for (const cell of cells) {
        const first = cell.parentElement.cells[0];
        const name = first.getBoundingClientRect();
        const rects = textsIn(cell).flatMap((node) => rectsOf(node, 0, node.length));
        const isBeside = most && cell !== first && !cell.matches(".actions");
        const [left, right] = [isBeside ? Math.max(room.left, name.right) : room.left, room.right];
        const isWhole = rects.every((rect) => rect.left >= left - 2 && rect.right <= right + 2);
        const isAway = rects.every((rect) => rect.right <= left + 2 || rect.left >= right - 2);
        const isVeiled = getComputedStyle(cell).filter.includes("blur");
        if (isWhole && !isVeiled) unread.delete(cell);
        else if (cell === first) fault(cell, "leaves its row with no name");
        else if (!isAway && !isVeiled) fault(cell, "is cut");
      }
    }
    unread.forEach((cell) => fault(cell, "is never whole"));
  }
  return [scrollers.length, [...faults]];
}"""
PAGES = [
    "demo/languages/?same=0&exclude=en",
    "demo/languages/de/",
    "demo/languages/de/en/",
    "demo/suffixes/",
    "demo/census/",
    "demo/graph/",
    "demo/graph/1/",
    "demo/domains/facebook.com/",
    "demo/scripts/libraries/?having=jQuery",
    "demo/scripts/trust/",
    "demo/types/",
    "demo/scripts/files/?having=jquery.min.js&show=examples",
    "demo/scripts/sites/?library=jQuery",
    "demo/groups/",
    "demo/compare/?other=paper",
    "demo/compare/?with=paper,demo@1",
    "demo/report.html",
    "babel/languages/?same=0",
]
ASKING = {"other": "demo", "with": "demo@1"}


@pytest.fixture
def phone(used_page):
    used_page.set_viewport_size({"width": 390, "height": 800})
    return used_page


@pytest.mark.usefixtures("site_with_babel")
@pytest.mark.parametrize("path", PAGES)
def test_the_tables_of_a_page(phone, path):
    phone.goto(f"/d/{path}")
    count, faults = phone.evaluate(FAULTS)
    assert (count > 0, faults) == (True, [])


def test_every_table_on_its_own_page(phone):
    faults, with_rows = [], 0
    for name, table in TABLES.items():
        phone.goto(
            f"/d/demo/tables/{name}/?" + "&".join(f"{key}={ASKING[key]}" for key in ASKING if key in table.takes)
        )
        count, found = phone.evaluate(FAULTS)
        faults, with_rows = faults + found, with_rows + count
    phone.faults[:] = [fault for fault in phone.faults if "400" not in fault]  # a few need a domain graph's domain
    assert (faults, with_rows > 0.75 * len(TABLES)) == ([], True)


def test_the_check_notices_a_cut_number_and_a_row_that_loses_its_name(phone):
    phone.goto("/d/demo/tables/language-pairs/")
    phone.evaluate(
        "document.querySelectorAll('td').forEach((td) => (td.style.cssText = 'filter: none; position: static'))"
    )
    faults = " ".join(phone.evaluate(FAULTS)[1])
    assert ("is cut" in faults, "leaves its row with no name" in faults) == (True, True)
