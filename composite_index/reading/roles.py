"""Tells labels from indicators: by what the user said, and otherwise by what a column holds."""

import math
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from composite_index.arrow import Floats
from composite_index.errors import DataError, UsageError
from composite_index.names import find_many, find_one, same_name, split_at_column
from composite_index.phrases import listing, quoted
from composite_index.reading.cells import form
from composite_index.reading.numbers import Tally, stray_shapes
from composite_index.reading.options import Roles

Role = Literal["label", "indicator", "number", "unused"]

_CODE_WORDS = re.compile(
    r"ids?|codes?|\w*fips?|\w*geoid|cve\w*|clave|cod|codigo|codice|codgeo|iso|zip|zipcode|postcode|pincode|zcta|insee"
    r"|ibge|ubigeo|ags|nuts|lau|key|schlussel|kennziffer|kode|kod|uid|sno|serial|(state|district|region|geo|area|hh)(id|code|cd)"
)
_TIME_WORDS = re.compile(r"years?|yr|ano|anio|annee|anno|jahr|tahun|time|period|periodo|date|wave|round|month|quarter")
_MEASURE_WORDS = {"per", "with", "without", "pct", "percent", "share", "rate", "count", "total"}


class Declared(NamedTuple):
    """The roles that options settle. Where `closed`, no other column is an indicator."""

    roles: dict[int, Role]
    closed: bool


def declared_roles(roles: Roles, names: Sequence[str], source: str) -> Declared:
    said: dict[str, Role] = {name: "unused" for wanted in roles.known_unused for name in same_name(wanted, names)}
    said |= {name: "label" for wanted in roles.known_labels for name in same_name(wanted, names)}
    if absent := [name for name in roles.needed if len(same_name(name, names)) != 1]:
        raise DataError(
            f"{source} has no column {listing(map(quoted, absent))}, which is needed. Restore or rename it. "
            f"The columns are: {listing(names, 20)}."
        )
    said |= dict.fromkeys(find_many(roles.columns, names, "--columns"), "indicator")
    said |= dict.fromkeys(find_many(roles.id, names, "--id"), "label")
    said |= dict.fromkeys(find_many(roles.exclude, names, "--exclude"), "unused")
    said |= dict.fromkeys(find_many(roles.key, names, "--key"), "label")
    if roles.time is not None:
        said[find_one(roles.time, names, "--time")] = "label"
    for option, wanted_name in roles.numbers:
        name = find_one(split_at_column(wanted_name, names)[0], names, option)
        if said.get(name) == "label":
            raise UsageError(f"{option}: {quoted(name)} is also named as a label. Give it one role.")
        said[name] = "number"
    said |= {same_name(name, names)[0]: "indicator" for name in roles.needed}
    return Declared(
        {at: said[name] for at, name in enumerate(names) if name in said}, bool(roles.columns or roles.needed)
    )


def holds_text(tally: Tally, numbers: int) -> bool:
    """Whether a column is one of words, and not one of numbers with some stray words."""
    strays = stray_shapes(tally) + [key for key, _, _ in tally.forms("truth")]
    words = sum(tally.shapes[key] for key in strays)
    fractions = sum(count for key, found, count in tally.forms("number") if found.punctuated)
    if not words or numbers >= words or 10 * fractions >= words:
        return False
    # Many cells of one or two words among numbers are a missing-value mark that is still to be declared.
    return numbers < 3 or len(strays) > 2 or any("9" in key or "0" in key for key in strays)


def plain_numbers(tally: Tally) -> int:
    strays = set(stray_shapes(tally))
    return tally.stored + sum(count for key, _, count in tally.forms("number") if key not in strays)


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[a-z]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced)).lower())


class Code(NamedTuple):
    reason: str
    sure: bool = True


def code_evidence(name: str, values: Floats, tally: Tally, unnamed: bool, beside_names: bool) -> Code | None:
    """Why a column of numbers is a code. `beside_names` says that it leads the table or precedes a text column."""
    if any(form(key).padded for key in tally.shapes) and not any(
        found.punctuated for _, found, _ in tally.forms("number")
    ):
        return Code("leading zeros")
    head = [value for value in values[:16].tolist() if not math.isnan(value)]
    if not all(value.is_integer() for value in head):
        return None
    words = _words(name)
    ends = [] if _MEASURE_WORDS.intersection(words) else words[:1] + words[-1:]
    coded, timed = any(map(_CODE_WORDS.fullmatch, ends)), any(map(_TIME_WORDS.fullmatch, words))
    counting = all(abs(later - value) == 1 for value, later in pairwise(head))
    if not (coded or timed or unnamed or beside_names or counting):
        return None
    values = values[~np.isnan(values)]
    if not len(values) or values.min() < 0 or (values != np.floor(values)).any():
        return None
    years = values.min() >= 1800 and values.max() <= 2200
    if coded:
        return Code("its header", len(words) < 3 or bool(_CODE_WORDS.fullmatch(words[-1])))
    if (years and (timed or unnamed)) or (timed and len(words) == 1 and words[0] not in ("years", "time")):
        return Code("periods")
    steps = np.diff(values)
    if len(values) > 2 and values.min() <= 1 and (np.all(steps == 1) or np.all(steps == -1)):
        return Code("it counts the rows")
    if beside_names and len(values) > 2:
        if steps.min() >= 0 and steps.max() > 0:
            return Code("it ascends through the file", sure=unnamed or (years and bool(steps.max() == 1)))
        if values.min() <= 1 and values.max() < len(values) + 1 and np.all(np.diff(np.sort(values)) == 1):
            return Code("it numbers the rows", sure=unnamed)
    return None
