"""axe finds nothing serious on any page, in light or dark, at the width of a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.server.pages import ADDRESSES, IS_SHOWN

# Colours are judged as they come to rest, not part of the way through a change.
AT_REST = "document.getAnimations().every((each) => each.playState !== 'running')"


def serious_findings(page):
    """Only the colours differ in the dark, so only they are checked again."""
    found = []
    for scheme, options in (
        ("light", {}),
        ("dark", {"runOnly": ["color-contrast", "link-in-text-block"]}),
    ):
        page.emulate_media(color_scheme=scheme)
        page.wait_for_function(f"() => {AT_REST}")
        results = Axe().run(page, options=options | {"resultTypes": ["violations"]})
        violations = results.response["violations"]
        found += [
            f"{page.url.partition('#')[2]}, {scheme}: {each['id']} at {node['html'][:150]}"
            for each in violations
            if each["impact"] in ("serious", "critical")
            for node in each["nodes"]
        ]
    return found


@pytest.mark.timeout(600)
def test_no_page_has_a_serious_finding(thinker, visit, write):
    robot, llm = thinker
    llm.replies = [(500, b"{}")]
    write("modes/owl/mode.json", "{")
    page = visit(robot.url, viewport={"width": 390, "height": 800})
    for question in ("Remember that I like tea", "Set a timer for an hour", "Tell me about owls"):
        page.get_by_label("A question").fill(question)
        page.keyboard.press("Enter")
        expect(page.get_by_role("log")).to_contain_text(question)
    expect(page.locator(".bubble.problem")).to_be_visible()

    found, seen = [], []
    while unseen := [each for each in page.evaluate(ADDRESSES) if each not in seen]:
        seen.append(unseen[0])
        page.goto(f"{robot.url}/{unseen[0]}")
        page.wait_for_function(IS_SHOWN)
        found += serious_findings(page)
    assert {"#live", "#inspect", "#settings/brain"} <= set(seen)

    page.goto(f"{robot.url}/#live/welcome")
    for step in range(1, 5):
        expect(page.get_by_role("form", name="Welcome")).to_contain_text(f"Step {step}")
        found += serious_findings(page)
        page.get_by_role("button", name="Done" if step == 4 else "Next").click()
    assert not found, "\n".join(found)
