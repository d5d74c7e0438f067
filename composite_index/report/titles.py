"""Shows indicators under the titles that their source gives them, such as Stata's variable labels."""

from collections.abc import Mapping, Sequence

from composite_index.phrases import shortened
from composite_index.report.grid import Bars, Grid

LONGEST_TITLE = 40  # a survey's whole question would leave no room for the figures
INDICATOR_HEADINGS = ("Indicator", "Variable", "Term", "Without")  # of the tables that have a row for each indicator


def titled(names: Sequence[str], titles: Mapping[str, str], whole: bool = False) -> list[str]:
    """Each title with its name after it, since flags and results go by the name. A long one is cut unless `whole`."""
    return [_titled(name, titles.get(name, name), whole) for name in names]


def _titled(name: str, title: str, whole: bool) -> str:
    if title.casefold() == name.casefold():
        return name
    if title.endswith(f"({name})"):
        title = title.removesuffix(f"({name})").rstrip()
    return f"{title if whole else shortened(title, LONGEST_TITLE)} ({name})"


def with_titles(item: Grid | Bars, titles: Mapping[str, str]) -> Grid | Bars:
    """The table or the bars, with titles for the rows that are indicators."""
    if isinstance(item, Bars):
        return item if item.repeats_table else item._replace(names=titled(item.names, titles))
    if item.corner in INDICATOR_HEADINGS:
        return item._replace(rows=titled(item.rows, titles))
    return item
