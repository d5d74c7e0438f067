"""Finds the columns that a user means: by header, glob, comma list or `first:last` range."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from composite_index.errors import UsageError
from composite_index.phrases import listing, quoted


@lru_cache(maxsize=1 << 16)
def folded(name: str) -> str:
    """A name without its case, spacing or Unicode form. An underscore counts as a space."""
    return "".join(unicodedata.normalize("NFKC", name).casefold().replace("_", " ").split())


def same_name(wanted: str, headers: Sequence[str]) -> list[str]:
    if wanted in headers:
        return [wanted]
    key = folded(wanted)
    return [header for header in headers if folded(header) == key]


def _matching(wanted: str, headers: Sequence[str], option: str) -> list[str]:
    found = same_name(wanted, headers)
    if len(found) > 1:
        raise UsageError(f"{option}: {quoted(wanted)} could be {listing(map(quoted, found))}. Type one exactly.")
    if found or not set("*?") & set(wanted):
        return found
    # Only * and ? are wild, since headers often hold brackets. An underscore in a glob is meant: `E_*`.
    pattern = re.escape(_glob_key(wanted)).replace(r"\*", ".*").replace(r"\?", ".")
    return [header for header in headers if re.fullmatch(re.sub(r"(\.\*)+", ".*", pattern), _glob_key(header))]


def _glob_key(name: str) -> str:
    return "_".join(map(folded, name.split("_")))


def _unknown(wanted: str, headers: Sequence[str], option: str, noun: str) -> UsageError:
    from difflib import get_close_matches

    by_key = {folded(header): header for header in headers}
    key = folded(wanted)
    near = get_close_matches(key, by_key, n=3) or [other for other in by_key if key and key in other][:3]
    hint = f" Did you mean {' or '.join(quoted(by_key[other]) for other in near)}?" if near else ""
    return UsageError(f"{option}: no {noun} is named {quoted(wanted)}.{hint} The {noun}s are: {listing(headers, 20)}.")


def find_one(wanted: str, headers: Sequence[str], option: str, noun: str = "column") -> str:
    found = _matching(wanted, headers, option)
    if not found:
        raise _unknown(wanted, headers, option, noun)
    if len(found) > 1:
        raise UsageError(f"{option}: {quoted(wanted)} matches {listing(map(quoted, found))}. Name just one.")
    return found[0]


def _range(wanted: str, headers: Sequence[str], option: str, noun: str) -> list[str]:
    splits = [(wanted[:at], wanted[at + 1 :]) for at, character in enumerate(wanted) if character == ":"]
    if not splits:
        raise _unknown(wanted, headers, option, noun)
    ends = next((pair for pair in splits if all(_matching(end, headers, option) for end in pair)), splits[0])
    first, last = sorted(headers.index(find_one(end, headers, option, noun)) for end in ends)
    return list(headers[first : last + 1])


def find_many(
    values: Iterable[str], headers: Sequence[str], option: str, among: Sequence[str] | None = None
) -> list[str]:
    """The headers that `values` name, in the table's order.

    With `among`, a glob or range keeps only those, and naming another column outright is an error.
    """
    chosen: set[str] = set()
    allowed = set(headers if among is None else among)
    for value in values:
        for item in [value] if same_name(value, headers) else filter(str.strip, value.split(",")) if value else [""]:
            found = _matching(item, headers, option) or _range(item, headers, option, "column")
            if allowed.isdisjoint(found):
                raise UsageError(
                    f"{option}: {quoted(item)} is not one of the indicators, which are: {listing(among or (), 20)}."
                )
            chosen.update(found)
    return [header for header in headers if header in chosen and header in allowed]


def split_at_column(text: str, headers: Sequence[str]) -> tuple[str, str | None]:
    """`COL=REST` as its two parts, where the header itself may hold `=`. A `!` before the `=` stays on the left."""
    if same_name(text, headers) or "=" not in text:
        return text, None
    cuts = [at for at, character in enumerate(text) if character == "="]
    at = next((at for at in cuts if same_name(text[:at].removesuffix("!"), headers)), cuts[0])
    return text[:at], text[at + 1 :]


def set_apart(names: Iterable[str], taken: Iterable[str]) -> list[str]:
    """`names`, with `_input` added to any that a result column already uses."""
    names = list(names)
    reserved = {name.casefold() for name in taken}
    used = reserved | {name.casefold() for name in names}
    result = []
    for name in names:
        if name.casefold() in reserved:
            while name.casefold() in used:
                name += "_input"
            used.add(name.casefold())
        result.append(name)
    return result
