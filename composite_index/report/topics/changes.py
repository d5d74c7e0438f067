"""What moved: against an earlier result, and under other reasonable choices."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from composite_index.index.fitting import Fit
from composite_index.index.gate import Comparison
from composite_index.index.ranking import largest
from composite_index.index.robustness import Alternative, Robustness
from composite_index.phrases import counted, listing
from composite_index.report.document import Cell, Grid, Item, Section
from composite_index.report.topics.components import by_name, component_names


def _movers(comparison: Comparison) -> list[dict[str, Any]]:
    rank_shifts, score_shifts, scores = comparison.rank_shifts, comparison.score_shifts, comparison.scores
    return [
        {
            "region": scores.table.row_name(comparison.now[at]),
            "rank_before": int(scores.ranks[comparison.now[at]] + rank_shifts[at]),
            "rank": int(scores.ranks[comparison.now[at]]),
            "places": int(rank_shifts[at]),
            "index_change": float(score_shifts[at]),
        }
        for at in largest(np.abs(rank_shifts), 10)
    ]


def comparison_section(comparison: Comparison) -> Section:
    earlier, table, agreement = comparison.earlier, comparison.scores.table, comparison.agreement
    correlation = "" if np.isnan(agreement) else f"; the rank correlation is {agreement:.3f}"
    items: list[Item] = [
        f"Matched {counted(len(comparison.now), 'row')} with {earlier.source}{correlation}.",
        f"New ({len(comparison.new):,}): {table.row_names(comparison.new) or 'none'}.",
        f"Lost ({len(comparison.lost):,}): {earlier.row_names(comparison.lost) or 'none'}.",
    ]
    if comparison.retired:
        items.append(f"Earlier periods that are no longer in the table: {listing(comparison.retired)}.")
    if movers := _movers(comparison):
        values = [list(mover.values())[1:] for mover in movers]
        items.append(
            Grid(
                "Largest movers",
                [mover["region"] for mover in movers],
                ["Was", "Now", "Places", "Index"],
                values,
                ["d", "d", "+d", "+.4f"],
            )
        )
    else:
        items.append("No rank changed.")
    return Section("Changes Since the Previous Result", items, "changes")


def comparison_data(comparison: Comparison) -> dict[str, Any]:
    return {
        "matched": len(comparison.now),
        "rank_correlation": comparison.agreement,
        "new_count": len(comparison.new),
        "new": [comparison.scores.table.row_name(row) for row in comparison.new[:1000]],
        "lost_count": len(comparison.lost),
        "lost": [comparison.earlier.row_name(row) for row in comparison.lost[:1000]],
        "movers": _movers(comparison),
    }


def coverage(found: Robustness) -> str:
    design = found.design
    varied = {
        "rows": "the rows were resampled",
        "method": f"the method was one of {listing(found.methods)}",
        "indicators": "one indicator could be left out",
    }
    return (
        f"Each interval holds the middle {100 * design.level:g}% of a region's ranks over {design.draws:,} "
        "refits in which "
        f"{'; '.join(varied[name] for name in design.vary)}. "
        "It does not cover error in the data itself, indicators "
        "that were never collected, or the directions, which stay fixed."
    )


def _alternatives_grid(corner: str, alternatives: Sequence[Alternative], fit: Fit, movers: int) -> Grid:
    table, ranks = fit.sample.table, fit.scores.ranks
    values: list[list[Cell]] = [
        [
            each.agreement,
            each.mean_shift,
            "; ".join(f"{table.row_name(row)} ({ranks[row]} to {rank})" for row, rank in each.movers[:movers]),
        ]
        for each in alternatives
    ]
    return Grid(
        corner,
        [each.name for each in alternatives],
        ["Correlation", "Mean shift", "Furthest moved"],
        values,
        [".3f", ".1f", "s"],
    )


def _eigenvalue_ends(fit: Fit, found: Robustness) -> list[Any]:
    return np.split(found.eigenvalues, np.cumsum([len(part.members) for part in fit.parts])[:-1], axis=1)


def robustness_sections(
    fit: Fit, found: Robustness, methods: Sequence[Alternative], omissions: Sequence[Alternative]
) -> list[Section]:
    widths = (found.worst - found.best)[found.best > 0]
    valid = found.design.draws - found.skipped
    summary = [
        coverage(found),
        f"The intervals' median width is {np.median(widths):g} and the largest {widths.max():,}, "
        f"among {fit.scores.ranks.max():,} ranks.",
        f"Degenerate draws: {found.skipped:,} skipped, and {found.thinned:,} refitted without an indicator "
        f"that was constant in them. The seed was {found.design.seed}.",
    ]
    eigen_items: list[Item] = []
    for part, ends, kept in zip(fit.parts, _eigenvalue_ends(fit, found), found.kept, strict=True):
        values, shown = part.ingredients.eigen.values, max(kept) + 2
        eigen_items += [
            f"Components kept{'' if part.name is None else f' in {part.name}'}: "
            + listing((f"{count} (in {draws / valid:.1%} of draws)" for count, draws in sorted(kept.items())), 15)
            + ".",
            Grid(
                "Component",
                component_names(len(values))[:shown],
                ["Eigenvalue", "Low", "High"],
                np.vstack([values, ends]).T[:shown],
                ".4f",
            ),
        ]
    weights = np.vstack([fit.model.weights / np.abs(fit.model.weights).sum(), found.weights]).T
    by_effect = sorted(omissions, key=lambda each: -np.nan_to_num(each.mean_shift))
    sections = [
        Section("How Far the Ranks Can Be Trusted", summary, "robustness"),
        Section("Eigenvalue Intervals", eigen_items, "robustness"),
        Section(
            "Weight Intervals",
            [
                "Scaled so that the absolute weights sum to 1.",
                Grid("Indicator", fit.model.names, ["Weight", "Low", "High"], weights, ".4f"),
            ],
            "robustness",
        ),
        Section(
            "The Methods Side by Side",
            [
                f"The ranks under each, against those of this index (method {fit.sample.recipe.method}).",
                _alternatives_grid("Method", methods, fit, 3),
            ],
            "robustness",
        ),
    ]
    if by_effect:
        sections.append(
            Section("Each Indicator Left Out", [_alternatives_grid("Without", by_effect, fit, 1)], "robustness")
        )
    return sections


def robustness_data(
    fit: Fit, found: Robustness, methods: Sequence[Alternative], omissions: Sequence[Alternative]
) -> dict[str, Any]:
    def described(alternatives: Sequence[Alternative]) -> dict[str, Any]:
        return {
            each.name: {
                "rank_correlation": each.agreement,
                "mean_shift": each.mean_shift,
                "movers": [
                    {"region": fit.sample.table.row_name(row), "rank": fit.scores.ranks[row], "other_rank": rank}
                    for row, rank in each.movers
                ],
            }
            for each in alternatives
        }

    parts = [part.name or "index" for part in fit.parts]
    return {
        **found.design._asdict(),
        "coverage": coverage(found),
        "draws_skipped": found.skipped,
        "draws_with_a_constant_indicator": found.thinned,
        "eigenvalue_intervals": by_name(parts, [ends.T for ends in _eigenvalue_ends(fit, found)]),
        "components_kept": by_name(
            parts, [{str(count): draws for count, draws in sorted(kept.items())} for kept in found.kept]
        ),
        "weight_intervals": by_name(fit.model.names, found.weights.T),
        "methods": described(methods),
        "without": described(omissions),
    }
