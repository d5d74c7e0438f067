"""Works out from the kinds of a name's words whether it names a good thing or a bad one."""

from collections.abc import Sequence
from functools import lru_cache

from composite_index.structure.directions.vocabulary import Kind, vocabulary

CACHED_PATTERNS = 4096  # the headers of a wide table share a few patterns of kinds
# Of the words in the head of a phrase, the one that comes first here decides.
_DECISIVE = (Kind.FAILURE, Kind.REMEDY, Kind.BAD, Kind.GOOD)
_BY_STRENGTH = (*_DECISIVE, Kind.BURDEN, Kind.ASSET)
_WORSE = (Kind.FAILURE, Kind.BAD, Kind.BURDEN)
_PLAINLY_BAD = (Kind.FAILURE, Kind.BAD)
_REVERSING = (Kind.WITHOUT, Kind.NOT, Kind.NOR, Kind.LESS, Kind.BELOW)


def direction_of_name(name: str) -> int | None:
    """Return 1 if more of what the name measures is better, -1 if it is worse, and None if the name doesn't say.

    >>> [direction_of_name(name) for name in ("Never smoked (%)", "tasa_desempleo", "Population")]
    [1, -1, None]
    """
    return _direction(tuple(vocabulary().kinds_in(name)))


@lru_cache(maxsize=CACHED_PATTERNS)
def _direction(kinds: tuple[Kind, ...]) -> int | None:
    outside, in_brackets = _without_denominators(kinds)
    verdict = _read(_joined_negations(outside)) or _read(_joined_negations(in_brackets))
    if verdict is None:
        return None
    return -1 if verdict in _WORSE else 1


def _without_denominators(kinds: Sequence[Kind]) -> tuple[list[Kind], list[Kind]]:
    """The words outside brackets, and those inside. Neither has the words after "per" or "among"."""
    outside: list[Kind] = []
    in_brackets: list[Kind] = []
    current = outside
    in_denominator = False
    for kind in kinds:
        if kind is Kind.NEUTRAL:
            if current and current[-1] is not Kind.NEUTRAL:  # one is enough to show that two words are apart
                current.append(kind)
        elif kind is Kind.OPEN:
            current = in_brackets
        elif kind is Kind.CLOSE:
            current = outside
            in_denominator = False
        elif kind is Kind.PER:
            in_denominator = True
        elif kind is Kind.WHO or not in_denominator:
            current.append(kind)
            in_denominator = False
    return outside, in_brackets


def _joined_negations(kinds: list[Kind]) -> list[Kind]:
    """The words without the second negation of "no water and no toilet", which would undo the first."""
    if Kind.AND not in kinds and Kind.NOR not in kinds:
        return kinds
    joined: list[Kind] = []
    for kind in kinds:
        is_joined = kind is Kind.NOR or (kind in _REVERSING and joined[-1:] == [Kind.AND])
        if not (is_joined and any(word in _REVERSING for word in joined)):
            joined.append(kind)
    return joined


def _read(kinds: list[Kind]) -> Kind | None:
    """The kind of word that a phrase amounts to."""
    if Kind.WHO in kinds:
        position = kinds.index(Kind.WHO)
        population, predicate = _read(kinds[:position]), _read(kinds[position + 1 :])
        if predicate in _DECISIVE or population is None:
            return predicate
        return population
    head: list[Kind] = []
    for position, kind in enumerate(kinds):
        if kind in _REVERSING:
            return _reversed_by(kind, head, _read(kinds[position + 1 :]))
        if kind is Kind.LINK and _strongest(head) in _DECISIVE:
            break
        if head and head[-1] is Kind.NON and kind in _BY_STRENGTH:
            head[-1] = _opposite(kind)
        else:
            head.append(kind)
    return _strongest(head)


def _strongest(kinds: list[Kind]) -> Kind | None:
    for kind in _BY_STRENGTH:
        if kind in kinds:
            return kind
    return None


def _opposite(kind: Kind) -> Kind:
    return Kind.GOOD if kind in _WORSE else Kind.BAD


def _reversed_by(word: Kind, head: list[Kind], after: Kind | None) -> Kind | None:
    """The verdict on a phrase with a reversing `word` between its `head` and words that amount to `after`."""
    before = _strongest(head)
    if word is Kind.BELOW:
        return Kind.BAD if before or after else None
    if word is Kind.LESS and head and head[-1] in _WORSE and after is None:  # poverty reduction
        return Kind.GOOD
    if before in _PLAINLY_BAD:  # deaths without medical care
        return before
    if after is not None:
        return _opposite(after)
    if word is Kind.WITHOUT:
        return Kind.BAD
    if before is not None:  # ingresos bajos; insurance: none
        return _opposite(before)
    return None
