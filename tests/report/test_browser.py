"""The page as a reader uses it, in Chromium and in Firefox."""

import base64
import io
import json
import re

import numpy as np
import pandas as pd
import pytest
from support import GAPMINDER, ROOT, STATES, WORSE, synthetic

import composite_index as ci

pytestmark = pytest.mark.browser

BROWSERS = ("chromium", "firefox")
DESKTOP, PHONE = (1280, 900), (390, 800)
MARKUP = "</script><img src=x onerror=document.title='run'><!--"
NAMES = ["Łódź", "Tromsø", "Đà Nẵng", "Côte d’Ivoire", "Gießen", "İzmir", "Saint-Denis", "Puebla", MARKUP]


class Reader:
    """What a reader can do to a page, and see on it."""

    def __init__(self, driver):
        self.driver = driver

    def open(self, path, fragment="", size=DESKTOP):
        from browsers import set_size

        self.driver.get("about:blank")
        set_size(self.driver, *size)
        self.driver.get(path.as_uri() + fragment)
        self.run("window.errors = []; addEventListener('error', event => errors.push(event.message))")
        self.find("html.ready")

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def settle(self):
        self.driver.execute_async_script("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        shown = "[...document.querySelectorAll(arguments[0])].filter(node => node.checkVisibility())"
        return self.run(f"return {shown}.map(node => node.innerText.trim())", selector)

    def press(self, text, within="body"):
        choose = "[...document.querySelectorAll(arguments[1] + ' :is(button, a)')]"
        self.run(f"return {choose}.find(node => node.textContent === arguments[0])", text, within).click()

    def keys(self, *keys):
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.driver).send_keys(*(getattr(Keys, key, key) for key in keys)).perform()

    def point(self, node, kind="mouse", click=False):
        from selenium.webdriver.common.actions.action_builder import ActionBuilder
        from selenium.webdriver.common.actions.pointer_input import PointerInput

        actions = ActionBuilder(self.driver, mouse=PointerInput(kind, kind), duration=0)
        actions.pointer_action.move_to(node)
        if click:
            actions.pointer_action.pointer_down().pointer_up()
        actions.perform()
        self.settle()

    def search(self, text):
        typing = "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input'))"
        self.run(typing, self.find("#find"), text)
        return self.names()

    def names(self):
        return self.texts("#rows .name a")

    def choose_period(self, name):
        from selenium.webdriver.support.select import Select

        Select(self.find(".period-picker")).select_by_visible_text(name)

    def scroll_table(self, pixels):
        self.run("document.querySelector('#rows').scrollTop = arguments[0]", pixels)
        self.settle()

    def squares(self):
        """The map's shapes in reading order."""
        shapes = self.driver.find_elements("css selector", "#shapes path")
        boxes = self.run("return arguments[0].map(shape => [shape.getBBox().y, shape.getBBox().x])", shapes)
        from_the_top = sorted(range(len(shapes)), key=boxes.__getitem__)
        rows = [sorted(from_the_top[start : start + 3], key=lambda shape: boxes[shape][1]) for start in (0, 3, 6)]
        return [shapes[shape] for row in rows for shape in row]

    def facts(self):
        return dict(zip(self.texts("#profile dt"), self.texts("#profile dd"), strict=True))

    def comparisons(self):
        cells = "[...line.cells].map(cell => cell.textContent)"
        return self.run(f"return [...document.querySelectorAll('#profile tbody tr')].map(line => {cells})")

    def printed_pages(self, *ranges):
        from pypdf import PdfReader
        from selenium.webdriver.common.print_page_options import PrintOptions

        options = PrintOptions()
        options.page_ranges = list(ranges)
        pdf = PdfReader(io.BytesIO(base64.b64decode(self.driver.print_page(options))))
        return ["".join(page.extract_text().split()) for page in pdf.pages]


@pytest.fixture(scope="module", params=[pytest.param(name, marks=pytest.mark.xdist_group(name)) for name in BROWSERS])
def driver(request):
    import browsers

    with getattr(browsers, request.param)() as driver:
        driver.implicitly_wait(10)
        yield driver


@pytest.fixture
def reader(driver):
    reader = Reader(driver)
    yield reader
    assert not reader.run("return window.errors")


def saved_page(result, folders):
    path = folders.mktemp("page") / "report.html"
    result.save_report(path)
    return path


@pytest.fixture(scope="module")
def states_page(tmp_path_factory):
    states = pd.read_csv(STATES)
    states.loc[0, "state"], states.loc[1, "murder"] = "Álabama <script>oops()</script>", None
    result = ci.build(states, negative=WORSE, class_names=["Low", "Middle", "High"])
    return saved_page(result, tmp_path_factory), result.table


@pytest.fixture(scope="module")
def mapped_page(tmp_path_factory):
    """Nine squares in three rows, over two years in which the order reverses. The middle one has no score at first."""
    squares = [
        {
            "type": "Feature",
            "properties": {"name": name},
            "geometry": {"type": "Polygon", "coordinates": [[[x, y], [x + 1, y], [x + 1, y + 1], [x, y + 1], [x, y]]]},
        }
        for name, (y, x) in zip(NAMES, [(y, x) for y in (2, 1, 0) for x in (0, 1, 2)], strict=True)
    ]
    shapes = tmp_path_factory.mktemp("map") / "squares.geojson"
    shapes.write_text(json.dumps({"type": "FeatureCollection", "features": squares}))
    level = np.r_[np.arange(9.0), np.arange(9.0)[::-1]]
    table = pd.DataFrame({"name": NAMES * 2, "year": np.repeat([2010, 2020], 9), "a": level + 0.5, MARKUP: level**2.5})
    table.loc[4, "a"] = None
    result = ci.build(table, time="year", columns=["a", MARKUP], all_positive=True, map=shapes, title=MARKUP)
    return saved_page(result, tmp_path_factory)


@pytest.fixture(scope="module")
def long_page(tmp_path_factory):
    """2,000 towns in four years. Those of the state Puebla all rank above the town of that name."""
    table = synthetic(1, 8000, 3).abs().reset_index(drop=True)
    towns = [f"Town {number}" for number in range(1993)] + ["Benito Juárez"] * 6 + ["Puebla"]
    areas = ["Puebla"] * 200 + [f"Area {number % 20}" for number in range(1799)] + ["Puebla"]
    labels = pd.DataFrame({"code": [f"C{number}" for number in range(2000)], "state": areas, "town": towns})
    table = pd.concat([pd.concat([labels] * 4, ignore_index=True), table], axis=1)
    table["year"] = np.repeat([1995, 2000, 2005, 2010], 2000)
    table.loc[table.town == "Puebla", ["v0", "v1", "v2"]] = 0
    result = ci.build(table, time="year", all_positive=True, columns="v*", classes=5)
    return saved_page(result, tmp_path_factory), result.table


def test_the_ranking_sorts_and_searches(reader, states_page):
    path, table = states_page
    by_index = table.sort_values("index").state.tolist()

    def every_name():
        first = reader.names()
        reader.scroll_table(10_000)
        return list(dict.fromkeys(first + reader.names()))

    reader.open(path)
    assert every_name() == [*by_index[-2::-1], "Alaska"]
    reader.press("Index")
    assert reader.run("return document.querySelector('#rows').scrollTop") == 0 and every_name() == by_index
    reader.press("Index")
    assert every_name() == [*by_index[-2::-1], "Alaska"]
    reader.press("State")
    assert reader.names()[:3] == [table.state[0], "Alaska", "Arizona"]
    reader.press("Class")
    classes = table.set_index("state")["class"][every_name()[:-1]]
    assert list(classes) == sorted(classes, key=["Low", "Middle", "High"].index)
    reader.find("#find").send_keys("dakota")
    assert sorted(reader.names()) == ["North Dakota", "South Dakota"]
    assert reader.search("ALAB") == [table.state[0]] and reader.texts("#count") == ["1 of 50 places"]
    assert reader.run("return document.images.length && [...document.images].every(image => image.naturalWidth > 0)")


def test_search_needs_no_accents_or_punctuation(reader, mapped_page):
    reader.open(mapped_page)
    for typed, name in zip(["lodz", "tromso", "da nang", "cote d'iv", "giessen", "izmir"], NAMES, strict=False):
        assert reader.search(typed) == [name]
    assert reader.search("danang") == ["Đà Nẵng"] and reader.search("saint denis") == ["Saint-Denis"]
    assert reader.run("return document.querySelectorAll('#shapes .matching').length") == 1


def test_a_long_panel_holds_every_row_and_draws_few(reader, long_page):
    path, table = long_page
    reader.open(path)
    assert len(reader.names()) < 100
    cut_short = (
        "[...document.querySelectorAll('#rows :is(th, td)')].filter(cell => cell.scrollWidth > cell.clientWidth)"
    )
    assert reader.run(f"return {cut_short}.map(cell => cell.textContent)") == []
    reader.choose_period("2000")
    reader.scroll_table(10**7)
    assert reader.texts("#count") == ["2,000 places in 2000"] and reader.texts("#rows td.rank")[-1] == "2,000"
    assert (
        reader.search("puebla")[0] == "Puebla" and reader.run("return document.querySelector('#rows').scrollTop") == 0
    )
    assert reader.texts("#count") == ["201 of 2,000 places in 2000"]

    reader.search("")
    reader.find("#all-periods").click()
    reader.press("Index")
    expected = table.sort_values(["year", "index"], ascending=[False, True])[["year", "code"]].astype(str)
    for first_in_view in (1000, 3990):  # where many scores look the same, and where two periods meet
        reader.scroll_table(first_in_view * reader.find("#rows tr[data-row]").size["height"])
        start = int(reader.find("#rows tr[data-row]").get_attribute("aria-rowindex")) - 2
        shown = list(zip(reader.texts("#rows td.period"), reader.texts("#rows td.label"), strict=True))
        assert start < first_in_view < start + len(shown)
        assert shown == list(expected[start : start + len(shown)].itertuples(index=False, name=None))


def test_the_keyboard_reaches_every_row(reader, long_page):
    reader.open(long_page[0])
    reader.find("#find").click()
    reader.keys("ARROW_DOWN", "END", "ENTER")
    assert reader.texts("#profile h2") == ["Puebla"] and reader.facts()["Rank"] == "2,000 of 2,000"
    reader.keys("ESCAPE")
    reader.settle()
    assert not reader.texts("#profile h2") and reader.run("return document.activeElement.textContent") == "Puebla"


def test_a_phone_tells_namesakes_apart(reader, long_page):
    reader.open(long_page[0], size=PHONE)
    assert reader.search("benito juarez") == ["Benito Juárez"] * 6
    beneath = reader.texts("#rows .name small")
    assert len(set(beneath)) == 6 and all(re.fullmatch(r"2010 · Area \d+", text) for text in beneath)
    edge = "return document.querySelector(arguments[0]).getBoundingClientRect()[arguments[1]]"
    assert reader.run(edge, "#rows td.index", "right") <= PHONE[0]
    reader.run("document.querySelector('#rows').scrollLeft = 1000")
    assert reader.run(edge, "#rows tbody .name", "left") > 0
    assert reader.run("return document.documentElement.scrollWidth") <= PHONE[0]


def test_the_map_follows_the_pointer_the_period_and_the_table(reader, mapped_page):
    reader.open(mapped_page)
    squares = reader.squares()

    def levels():
        return reader.run("return arguments[0].map(path => Number(path.classList[0].slice(6)))", squares)

    assert levels() == sorted(levels(), reverse=True) and levels()[0] == 5 and levels()[-1] == 1
    reader.point(squares[1])
    assert "Tromsø" in reader.texts("#tip")[0] and "Rank 2 of 9" in reader.texts("#tip")[0]
    assert reader.texts("#rows .pointed a") == ["Tromsø"]
    reader.choose_period("2010")
    assert (levels()[0], levels()[4], levels()[-1]) == (1, 0, 5)
    assert "no-data" in reader.run("return getComputedStyle(arguments[0]).fill", squares[4])
    assert reader.texts("#shortlists bdi")[0] == MARKUP

    reader.point(squares[2], click=True)
    assert reader.texts("#profile h2") == ["Đà Nẵng"] and reader.facts()["Rank"] == "6 of 8"
    assert reader.texts("#rows .chosen a") == ["Đà Nẵng"]
    reader.press("Close")
    reader.press("Gießen", "#rows")
    assert reader.find("#outlines .chosen .line").get_attribute("d") == squares[4].get_attribute("d")
    assert "Rank" not in reader.facts() and reader.comparisons()[1][:2] == ["A", "no data"]


def test_the_map_by_keyboard_and_by_finger(reader, mapped_page):
    reader.open(mapped_page)
    reader.run("document.querySelector('#map-view').focus()")
    reader.keys("ARROW_RIGHT", "ARROW_RIGHT", "ARROW_DOWN")
    assert reader.texts("#tip b") == ["Gießen"]
    width = "return document.querySelector('#map-view').viewBox.baseVal.width"
    whole = reader.run(width)
    reader.keys("+", "+")
    assert reader.run(width) == pytest.approx(whole / 4)
    reader.keys("0", "ENTER")
    assert reader.run(width) == whole and reader.texts("#profile h2") == ["Gießen"]

    reader.open(mapped_page, size=PHONE)
    reader.run("document.querySelector('#map').scrollIntoView({block: 'center'})")
    square = reader.squares()[3]
    reader.point(square, "touch", click=True)
    assert reader.texts("#tip b") == ["Côte d’Ivoire"] and not reader.texts("#profile h2")
    reader.point(reader.find("#tip button"), "touch", click=True)
    assert reader.texts("#profile h2") == ["Côte d’Ivoire"]


def test_text_stays_text(reader, mapped_page):
    reader.open(mapped_page)
    reader.press(MARKUP, "#rows")
    assert reader.texts("#profile h2") == reader.texts("h1") == [MARKUP] and reader.driver.title == MARKUP
    assert reader.comparisons()[2][0] == MARKUP and not reader.run("return document.querySelector('img[src=x]')")
    link = reader.driver.current_url
    reader.open(mapped_page, link[link.index("#") :])
    assert reader.texts("#profile h2") == [MARKUP]


def test_a_card_has_the_facts_and_its_own_link(reader, tmp_path_factory):
    table = pd.read_csv(STATES)
    sheet = ROOT / "sample_data" / "us_states_indicators.csv"
    result = ci.robustness(table, indicators=sheet, classes=3, draws=20)
    path = saved_page(result, tmp_path_factory)
    reader.open(path)
    reader.press("Utah", "#rows")
    assert reader.driver.current_url.endswith("#place=Utah")
    reader.driver.back()
    reader.settle()
    assert not reader.texts("#profile h2")

    reader.open(path, "#place=Alaska")
    alaska, west = result.table.iloc[1], result.table[table.region == "West"]
    assert reader.facts() == {
        "Rank": f"{alaska['rank']} of 50",
        "In West": f"{(west['index'] >= alaska['index']).sum()} of 13",
        "Index": f"{alaska['index']:.3f}",
        "Class": f"{alaska['class']} of 3",
        "Likely rank": f"{alaska.rank_best} to {alaska.rank_worst}",
        "Stays in this class": f"{alaska.same_class:.0%}",
    }
    lines = {line[0]: line[1:] for line in reader.comparisons()}
    effect = ci.build(table, indicators=sheet).model.explain(table).table.murder[1]
    west_mean = table.murder[table.region == "West"].mean()
    assert lines["Murder rate per 100,000"] == [
        "11.3", f"{west_mean:.1f}", f"{table.murder.mean():.1f}", f"{effect:+.3f}",
    ]  # fmt: skip
    assert lines["Economy rank 1 of 50"][0] == f"{alaska.economy:.3f}"
    assert reader.texts("#profile .causes li span")[::2] == [
        "Income per head (high)",
        "Life expectancy (low)",
        "Illiteracy (high)",
    ]

    reader.open(path, "#place=Dakota")  # a link that names no place opens no card
    assert not reader.texts("#profile h2") and len(reader.names()) == 2


def test_history_trends_and_explain(reader, tmp_path_factory):
    panel = pd.read_csv(GAPMINDER).drop(columns="population")
    result = ci.build(panel, time="year", all_positive=True)
    reader.open(saved_page(result, tmp_path_factory), "#place=Kenya&period=1997")
    ranks = result.rank[panel.country == "Kenya"].astype(str).tolist()
    assert reader.texts("#profile .history b") == ranks and reader.facts()["Rank"] == f"{ranks[2]} of 142"
    whole_card = reader.texts("#profile .card")
    reader.press("Close")
    reader.find(".trends input").click()
    reader.keys("norw", "ENTER")
    assert reader.texts(".trends .key span span") == ["Kenya, Africa", "Norway, Europe", "Mean"]

    reader.open(saved_page(result.model.explain(panel, region="Kenya"), tmp_path_factory))
    assert reader.facts()["Rank"] == f"{ranks[-1]} of 142"
    reader.find("#profile .history button:nth-child(3)").click()
    assert reader.texts("#profile .card") == whole_card


def test_a_card_prints_on_one_page(reader, tmp_path_factory):
    table = synthetic(2, 120, 80).reset_index().assign(area=list("ABC") * 40, year=np.repeat(range(1980, 2020), 3))
    result = ci.build(table, time="year", all_positive=True, method="equal")
    reader.open(saved_page(result, tmp_path_factory), "#place=B")
    [page] = reader.printed_pages()
    assert re.search(r"Tofitonepage,\d+lines", page.replace("ﬁ", "fi")) and "Averagescount" in page


def test_a_printed_ranking_says_what_it_is_on_every_page(reader, long_page):
    reader.open(long_page[0])
    reader.search("area13")
    count = reader.texts("#count")[0].replace(" ", "")
    pages = [page for page in reader.printed_pages("1-4") if re.search(r"Town\d+Area", page)]
    assert len(pages) > 1 and all(count in page and "RankTownState" in page for page in pages)
    assert sum(len(re.findall(r"Area\d+2010", page)) for page in pages) == int(count.split("of")[0])


def test_the_notebooks_frame_opens_cards(reader, tmp_path):
    (tmp_path / "notebook.html").write_text(ci.build(STATES, negative=WORSE)._repr_html_(), "utf-8-sig")
    reader.driver.get((tmp_path / "notebook.html").as_uri())
    reader.driver.switch_to.frame(0)
    try:
        reader.find("#shortlists a").click()
        assert reader.facts()["Rank"] == "1 of 50" and reader.texts("#profile .tools button") == ["Close"]
        reader.press("Close")
        reader.press("Weights", "nav")
        assert reader.run("return location.href") == "about:srcdoc" and reader.run("return scrollY") > 0
    finally:
        reader.driver.switch_to.default_content()


def test_a_card_says_only_what_the_place_has(reader, tmp_path_factory):
    table = pd.DataFrame(
        {
            "place": list("ABCDEF"),
            "income": [1, 2, 4, 50, 20, 900],
            "fuel": ["wood", "wood", "coal", "gas", "coal", "gas"],
            "literacy": ["low", "low", "medium", "high", "medium", "high"],
        }
    )
    result = ci.build(table, all_positive=True, log="income", categorical="fuel", ordinal="literacy", method="equal")
    reader.open(saved_page(result, tmp_path_factory), "#place=D")
    assert sorted(reader.texts("#profile .causes li span")) == ["Fuel: gas", "Income", "Literacy (high)"]
    assert next(line[1:3] for line in reader.comparisons() if line[0].startswith("Fuel")) == ["gas", "33%"]


def test_a_printed_ranking_keeps_its_words_whole(reader, tmp_path_factory):
    from pypdf import PdfReader

    table = pd.read_csv(STATES).assign(year=2020, population=1_234_567)
    result = ci.rollup(
        table, by="state", within="region", score="income", population="population", time="year", classes=4
    )
    reader.open(saved_page(result, tmp_path_factory))
    pdf = PdfReader(io.BytesIO(base64.b64decode(reader.driver.print_page())))
    words = " ".join(page.extract_text() for page in pdf.pages).split()
    assert "Massachusetts" in words and words.count("2020") >= len(table)
