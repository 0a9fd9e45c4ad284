import pytest


@pytest.mark.parametrize(
    ("path", "selector", "font"),
    [
        ("/", ".lead", "Inter"),
        ("/", "h1", "Noto Serif"),
        ("/methods/", "code", "DejaVu Sans Mono"),
        ("/admin/", "label", "DejaVu Sans"),
    ],
)
def test_text_is_in_the_shipped_fonts_or_the_tests_own_whatever_the_machine_has(page, path, selector, font):
    page.goto(path)
    page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
    page.evaluate("document.fonts.ready")
    tools = page.context.new_cdp_session(page)
    root = tools.send("DOM.getDocument")["root"]["nodeId"]
    tools.send("CSS.enable")
    node = tools.send("DOM.querySelector", {"nodeId": root, "selector": selector})
    assert [used["familyName"] for used in tools.send("CSS.getPlatformFontsForNode", node)["fonts"]] == [font]
