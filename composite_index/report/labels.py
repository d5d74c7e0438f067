"""Which of a table's labels to show, where there is no room for all of them."""

import re

from composite_index.table import Table

ROWS_TO_JUDGE_LABELS = 500  # enough to tell a region's name from its group's, and quick on any table
ROWS_TO_JUDGE_YEARS = 5  # a column of years shows itself at once
DISTINCT_SHARE = 0.8  # of the most distinct label's count; under 1, so that a name with homonyms still beats a code
YEARS = range(1800, 2201)  # other four-digit numbers are more likely to be codes


def _has_words(cells: list[str]) -> bool:
    """Codes are made of digits and ASCII capitals."""
    return any(cell != cell.upper() or not cell.isascii() for cell in cells)


def _is_year(cell: str) -> bool:
    return re.fullmatch("[0-9]{4}", cell) is not None and int(cell) in YEARS


def telling_label(table: Table, without: str | None = None) -> str | None:
    """The shortest label that tells rows apart, in words rather than codes if there is a choice."""
    heads = {name: text.slice(0, ROWS_TO_JUDGE_LABELS).to_pylist() for name, text in table.labels.items()}
    if without is not None:
        heads.pop(without, None)
    n_distinct = {name: len(set(cells)) for name, cells in heads.items()}
    enough = DISTINCT_SHARE * max(n_distinct.values(), default=0)
    telling = [name for name, cells in heads.items() if n_distinct[name] > enough and any(cells)]
    in_words = [name for name in telling if _has_words(heads[name])]
    return min(in_words or telling, key=lambda name: sum(map(len, heads[name])), default=None)


def spare_labels(table: Table) -> list[str]:
    """The labels that a narrow screen can do without: all but the telling one, and any years."""
    telling = telling_label(table)
    if not telling:
        return []
    spare = []
    for name, text in table.labels.items():
        holds_years = all(map(_is_year, text.slice(0, ROWS_TO_JUDGE_YEARS).to_pylist()))
        if name != telling and not holds_years:
            spare.append(name)
    return spare
