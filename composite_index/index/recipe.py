"""The recipe: every choice that defines an index, before any number is learned."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from composite_index.errors import UsageError
from composite_index.names import find_many, find_one, same_name, split_at_column
from composite_index.phrases import listing, quoted
from composite_index.stats.retention import Rule
from composite_index.table import Table

RESULT_COLUMNS = ("index", "rank", "class", "filled", "row")


@dataclass(frozen=True)
class Recipe:
    """Columns are named as the user typed them, until `resolved` spells them as the table does."""

    rule: Rule = field(default_factory=Rule)
    method: str = "loadings"
    weights: tuple[tuple[str, float], ...] = ()
    negative: tuple[str, ...] | None = None  # None: infer the directions
    per: tuple[tuple[str, tuple[str, ...]], ...] = ()  # a denominator and its indicators; none means all
    log: tuple[str, ...] = ()
    winsorize: float | None = None
    missing: str = "drop"
    row_weight: str | None = None
    scale: str | tuple[float, float] = "raw"  # raw, z, 0-100, or a mean and an sd
    classes: int | None = None
    class_rule: str = "quantile"
    class_names: tuple[str, ...] = ()
    dimensions: tuple[tuple[str, tuple[str, ...]], ...] = ()
    dimension_weights: tuple[tuple[str, float], ...] = ()
    time: str | None = None
    base: str | None = None
    key: tuple[str, ...] = ()

    def resolved(self, table: Table) -> "Recipe":
        def indicators(values: Sequence[str], option: str) -> tuple[str, ...]:
            return tuple(find_many(values, table.headers, option, among=table.indicators))

        def column(name: str | None, option: str) -> str | None:
            return None if name is None else find_one(name, table.headers, option)

        per = []
        for text, names in self.per:
            name, rest = split_at_column(text, table.headers)
            chosen = names if rest is None else (rest,)
            per.append(
                (find_one(name, table.headers, "--per"), indicators(chosen, "--per") if chosen else table.indicators)
            )
        _each_once([names for _, names in per], (), "--per")
        dimensions = tuple((name, indicators(names, "--dimension")) for name, names in self.dimensions)
        _each_once([names for _, names in dimensions], table.indicators if dimensions else (), "--dimension")
        weights = [(indicators([name], "--weights"), weight) for name, weight in self.weights]
        _each_once([names for names, _ in weights], table.indicators if weights else (), "--weights")
        titles = [name for name, _ in dimensions]
        shares = [
            (find_one(name, titles, "--dimension-weights", "dimension"), share)
            for name, share in self.dimension_weights
        ]
        _each_once([(name,) for name, _ in shares], titles if shares else (), "--dimension-weights")
        for name in titles:
            if same_name(name, RESULT_COLUMNS) or titles.count(name) > 1 or (name[:2] == "PC" and name[2:].isdigit()):
                raise UsageError(f"--dimension: the result already has a column {quoted(name)}. Choose another name.")
        return replace(
            self,
            weights=tuple((name, weight) for names, weight in weights for name in names),
            negative=None if self.negative is None else indicators(self.negative, "--negative"),
            per=tuple(per),
            log=indicators(self.log, "--log"),
            row_weight=column(self.row_weight, "--row-weight"),
            dimensions=dimensions,
            dimension_weights=tuple(shares),
            time=column(self.time, "--time"),
            key=tuple(find_many(self.key, table.headers, "--key")),
        )


def _each_once(groups: Sequence[Sequence[str]], needed: Sequence[str], option: str) -> None:
    seen: set[str] = set()
    for group in groups:
        if twice := seen.intersection(group):
            raise UsageError(f"{option}: {listing(map(quoted, sorted(twice)))} is named twice. Keep it in one place.")
        seen.update(group)
    if absent := [name for name in needed if name not in seen]:
        cure = (
            "Give each a weight"
            if option == "--dimension-weights"
            else "Add each there, or leave it out with --exclude"
        )
        raise UsageError(f"{option} doesn't cover {listing(map(quoted, absent))}. {cure}.")
