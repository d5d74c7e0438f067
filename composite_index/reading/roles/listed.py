"""The roles that an indicator sheet gives, under those that flags give."""

from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from composite_index.errors import UsageError
from composite_index.names import find_many
from composite_index.phrases import quoted
from composite_index.spec.clauses import Denominator
from composite_index.spec.options import Options
from composite_index.spec.sheet_checks import check_sheet
from composite_index.spec.sheet_matching import SheetMatch

_Role = Literal["label", "indicator", "number", "unused"]


def with_listed_roles(
    match: SheetMatch, flagged: Mapping[str, _Role], named_outright: Collection[str], options: Options
) -> dict[str, _Role]:
    """Return the `flagged` roles together with the sheet's, once the sheet has been found free of mistakes.

    `named_outright` are the columns that `--columns` names as themselves, and not by a glob or a range.
    """
    roles: dict[str, _Role] = dict.fromkeys(match.with_role("unused"), "unused")
    roles |= dict.fromkeys(match.indicators, "unused" if options.columns else "indicator")
    labels = match.with_role("label")
    roles |= dict.fromkeys(labels, "label")
    swept_labels = {name for name in labels if flagged.get(name) == "indicator" and name not in named_outright}
    roles |= {name: role for name, role in flagged.items() if name not in swept_labels}

    indicators = [name for name in match.headers if roles.get(name) == "indicator"]
    for denominator in _denominators(match, indicators, options):
        if flagged.get(denominator) == "label":
            raise UsageError(
                f"{match.sheet.source} divides by {quoted(denominator)}, which is named as a label. Give it one role."
            )
        # A denominator is an indicator as well only if its own row says so.
        has_own_row = match.is_named_outright(denominator) and match.columns[denominator].is_indicator
        if roles.get(denominator) != "indicator" or not has_own_row:
            roles[denominator] = "number"
    check_sheet(match, [name for name in indicators if roles[name] == "indicator"], options)
    return roles


def _denominators(match: SheetMatch, indicators: Sequence[str], options: Options) -> set[str]:
    """The sheet's denominators for these indicators, apart from those that `--per` replaces."""
    replaced: set[str] = set()
    for item in options.per:
        selector = Denominator.resolve(item, match.headers).indicators
        replaced.update(indicators if selector is None else find_many([selector], match.headers, "--per"))
    return set(filter(None, (match.denominator_of(name) for name in indicators if name not in replaced)))
