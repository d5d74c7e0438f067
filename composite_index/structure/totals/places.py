"""One row for each place of a table, with all that may show it to be a total."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from composite_index import arrow
from composite_index.arrays import Floats, Ints, Mask
from composite_index.reading import words
from composite_index.reading.spare import Spare
from composite_index.structure.factors import Factor, factors_of, joint_codes
from composite_index.structure.roles.settling import Rank
from composite_index.table import Table, first_rows

MOST_FIGURES = 40  # columns; more add time and no certainty
MOST_LABELS = 12  # codes and names stand near the front
COLUMNS_FOR_FULLEST_PERIOD = 3  # a period that lacks these lacks most
LARGE_COUNT = 1_000  # scores and percentages stay below it
COUNT_SPREAD = 0.7  # sd over mean; incomes and prices vary less within a country
NAMING = 0.4  # a label with this share of distinct values names places; US counties, with their homonyms, have 0.6


class Places(NamedTuple):
    """The places, in the order of the file."""

    labels: list[Factor]
    indents: Mapping[str, Ints]
    figures: Floats  # columns x places
    ranks: Mapping[str, Rank]
    late_labels: frozenset[str]  # those after the first figure, which may be derived from the figures
    blocks: Ints  # how many blank rows and headings stand above each place

    @property
    def size(self) -> int:
        """How many places there are."""
        return int(self.figures.shape[1])

    @property
    def has_figures(self) -> Mask:
        """The places that have any figure. The others are headings, or can't be ranked anyway."""
        return ~np.asarray(np.isnan(self.figures).all(axis=0))

    @property
    def n_figures(self) -> Ints:
        """How many figures each place has."""
        return np.asarray(np.count_nonzero(~np.isnan(self.figures), axis=0))

    @property
    def is_sparse(self) -> Mask:
        """The places with under half of the usual number of figures."""
        n_figures = self.n_figures
        return np.asarray(n_figures < np.median(n_figures) / 2)

    def naming_labels(self) -> list[Factor]:
        """Return the labels that tell most places apart, be it by names or by codes."""
        return [label for label in self.labels if label.size >= NAMING * self.size]

    def name_label(self) -> Factor | None:
        """Return the label that best names the places in words."""
        naming = self.naming_labels()
        if len(naming) == 1:
            return naming[0]
        return max(naming, key=_wordiness, default=None)

    def sizes(self) -> Floats:
        """Return the columns that are surely counts: large whole numbers that vary as populations do."""
        figures = np.nan_to_num(self.figures)
        is_whole = (figures == np.floor(figures)).all(axis=1)
        is_large = (figures.min(axis=1) >= 0) & (figures.max(axis=1) > LARGE_COUNT)
        varies_widely = figures.std(axis=1) > COUNT_SPREAD * figures.mean(axis=1)
        sizes: Floats = self.figures[is_whole & is_large & varies_widely]
        return sizes

    def nothing(self) -> Mask:
        """Return a mask of no place."""
        return np.zeros(self.size, bool)


def _wordiness(label: Factor) -> tuple[int, int]:
    """Names differ in their words, and are longer than codes such as ARG that do so too."""
    return label.count_wordings(), sum(map(len, label.examples()))


class CrossSection(NamedTuple):
    """Which row of a table stands for each place."""

    place_of_row: Ints
    first_rows: Ints
    figure_rows: Ints  # in the period that has the most figures; -1 for a place that it lacks

    @classmethod
    def of(cls, table: Table) -> "CrossSection":
        """Return the places of a panel, or simply the rows of any other table."""
        rows = np.arange(table.rows)
        if table.period is None:
            return cls(rows, rows, rows)
        places = joint_codes([Factor.of(name, table.labels[name]) for name in table.key], table.rows)
        periods = arrow.factorize(table.labels[table.period])[0]
        n_figures = np.zeros(int(periods.max()) + 1)
        for name in table.indicators[:COLUMNS_FOR_FULLEST_PERIOD]:
            n_figures += np.bincount(periods, ~np.isnan(table.numbers[name]))
        fullest = rows[periods == n_figures.argmax()]
        figure_rows = np.full(int(places.max()) + 1, -1)
        figure_rows[places[fullest]] = fullest
        return cls(places, first_rows(places), figure_rows)


def gather(table: Table, spare: Spare, ranks: Mapping[str, Rank], label_rows: Ints, figure_rows: Ints) -> Places:
    """Return the places that have their labels in `label_rows`, and their figures in `figure_rows`."""

    def figures_of(values: Floats) -> Floats:
        return np.where(figure_rows < 0, np.nan, values[figure_rows])

    spare_ranks = words.mentioning("rank", list(spare.numbers))
    ranks = {**ranks, **{name: Rank(spare.numbers[name], None) for name in spare_ranks}}
    fullest = set(sorted(table.numbers, key=lambda name: table.summaries[name].gaps)[:MOST_FIGURES])
    columns = [values for name, values in table.numbers.items() if name in fullest and name not in ranks]
    columns += [values for name, values in spare.numbers.items() if name not in ranks and name not in table.labels]
    labels = [(name, text) for name, text in {**table.labels, **spare.labels}.items() if name != table.period]
    factors: list[Factor] = []
    for name, text in labels[:MOST_LABELS]:
        factors += factors_of(name, arrow.take(text, label_rows))
    first_figure = min((table.headers.index(name) for name in fullest), default=len(table.headers))
    return Places(
        labels=factors,
        indents={name: depths[label_rows] for name, depths in spare.indents.items()},
        figures=np.array([figures_of(values) for values in columns]).reshape(len(columns), len(figure_rows)),
        ranks={
            name: Rank(figures_of(rank.values), None if rank.figures is None else figures_of(rank.figures))
            for name, rank in ranks.items()
        },
        late_labels=frozenset(table.headers[first_figure:]),
        blocks=np.searchsorted([] if table.breaks is None else table.breaks, table.records[label_rows]),
    )


def at_the_ends(marked: Mask, passed_over: Mask) -> Mask:
    """Return the marked places that only marked ones, or those `passed_over`, part from the head or the foot."""
    open_way = marked | passed_over
    reached = np.logical_and.accumulate(open_way) | np.logical_and.accumulate(open_way[::-1])[::-1]
    return marked & reached
