import os
import shutil
from pathlib import Path

import pytest
from support import WORSE

import composite_index as ci


@pytest.mark.browser
def test_the_ranking_sorts_and_searches(states):
    from playwright.sync_api import sync_playwright

    states.loc[0, "state"], states.loc[1, "murder"] = "Álabama <script>oops()</script>", None
    found = ci.build(states, negative=WORSE)
    found.save_report("report.html")
    by_index = found.table.sort_values("index").state.tolist()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
        page, errors = browser.new_page(offline=True), []
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(Path("report.html").resolve().as_uri())
        shown = page.locator("#ranking tbody tr:visible td:nth-child(2)").all_inner_texts

        assert shown() == [*by_index[-2::-1], "Alaska"]
        page.get_by_role("button", name="index").click()
        assert shown() == by_index
        page.get_by_role("button", name="index").click()
        assert shown() == [*by_index[-2::-1], "Alaska"]
        page.get_by_role("button", name="state").click()
        assert shown()[:3] == [states.state[0], "Alaska", "Arizona"]
        page.get_by_role("searchbox").fill("dakota")
        assert shown() == ["North Dakota", "South Dakota"]
        page.get_by_role("searchbox").fill("ALAB")
        assert shown() == [states.state[0]] and page.get_by_role("status").inner_text() == "1 of 50 rows"
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)") and not errors
