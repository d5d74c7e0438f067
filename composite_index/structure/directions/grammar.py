"""Works out from the kinds of a name's words whether it names a good thing or a bad one.

A misread name does more harm than an unread one, which the data can still settle. So words that pull both ways give
no direction.
"""

from collections.abc import Sequence
from functools import lru_cache

from composite_index.structure.directions.vocabulary import Kind, vocabulary

CACHED_PATTERNS = 4096  # the headers of a wide table share a few patterns of kinds
# Of the words in the head of a phrase, the one that comes first here decides.
_DECISIVE = (Kind.FLAWED, Kind.FAILURE, Kind.REMEDY, Kind.BAD, Kind.GOOD)
_BY_STRENGTH = (*_DECISIVE, Kind.BURDEN, Kind.ASSET, Kind.TOPIC)
_PLAINLY_BAD = (Kind.FLAWED, Kind.FAILURE, Kind.BAD)
_WORSE = (*_PLAINLY_BAD, Kind.BURDEN)
_BETTER = (Kind.REMEDY, Kind.GOOD, Kind.ASSET)
_REVERSING = (Kind.WITHOUT, Kind.NOT, Kind.NOR, Kind.LESS, Kind.BELOW)


def direction_of_name(name: str) -> int | None:
    """Return 1 if more of what the name measures is better, -1 if it is worse, and None if the name doesn't say.

    >>> [direction_of_name(name) for name in ("Never smoked (%)", "tasa_desempleo", "Population")]
    [1, -1, None]
    """
    return _direction(tuple(vocabulary().kinds_in(name)))


@lru_cache(maxsize=CACHED_PATTERNS)
def _direction(kinds: tuple[Kind, ...]) -> int | None:
    if Kind.HIGH_IS_GOOD in kinds:
        return None if Kind.HIGH_IS_BAD in kinds else 1
    if Kind.HIGH_IS_BAD in kinds:
        return -1
    outside, in_brackets = _without_denominators(kinds)
    if Kind.UNCLEAR in outside or Kind.UNCLEAR in in_brackets:
        return None
    verdict = _read(_joined_negations(outside))
    aside = _read(_joined_negations(in_brackets))
    if verdict in (None, Kind.TOPIC):
        verdict = aside
    elif verdict is Kind.ASSET and aside in _PLAINLY_BAD:  # schools (% overcrowded), but also schools (poor areas)
        return None
    if verdict in _WORSE:
        return -1
    return 1 if verdict in _BETTER else None


def _without_denominators(kinds: Sequence[Kind]) -> tuple[list[Kind], list[Kind]]:
    """The words outside brackets, and those inside. Neither has the words after "per" or "among"."""
    outside: list[Kind] = []
    in_brackets: list[Kind] = []
    current = outside
    in_denominator = False
    neutral = Kind.NEUTRAL  # most words are, and an enum's members are slow to look up
    for kind in kinds:
        if kind is neutral:
            if current and current[-1] is not neutral:  # one is enough to show that two words are apart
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
    """The kind of word that a phrase amounts to: UNCLEAR if its words disagree, and None if none of them speaks."""
    if Kind.WHO in kinds[:-1]:  # as the last word it starts nothing: remittances received
        position = kinds.index(Kind.WHO)
        return _said_of(_read(kinds[:position]), _read(kinds[position + 1 :]))
    head: list[Kind] = []
    for position, kind in enumerate(kinds):
        if kind in _REVERSING:
            return _reversed_by(kind, head, _read(kinds[position + 1 :]))
        if kind is Kind.LINK and _strongest(head) in _DECISIVE:
            return _qualified_by(_read_head(head), kinds[position + 1 :])
        if head and head[-1] is Kind.NON and kind in _BY_STRENGTH:
            head[-1] = Kind.NEUTRAL if kind is Kind.TOPIC else _opposite(kind)  # non-food is no lack of food
        else:
            head.append(kind)
    return _read_head(head)


def _read_head(head: list[Kind]) -> Kind | None:
    """The verdict on words with no negation among them. The last of them is often the thing that is measured."""
    strongest = _strongest(head)
    if strongest in (Kind.FAILURE, Kind.BAD):
        last_bad = max(position for position, kind in enumerate(head) if kind in _PLAINLY_BAD)
        following = head[last_bad + 1 :]
        if Kind.RESPONSE in following or Kind.REMEDY in following:  # flood plan; loss prevention
            return Kind.UNCLEAR
        if strongest is Kind.BAD and Kind.GOOD in following:  # unemployed graduates; unemployment pay
            return Kind.UNCLEAR
    if strongest is Kind.BURDEN and (Kind.ASSET in head or Kind.RESPONSE in head):  # disabled children at school
        return Kind.UNCLEAR
    return strongest


def _qualified_by(head: Kind | None, rest: list[Kind]) -> Kind | None:
    """The verdict on a head, given the words after its "of" or "for"."""
    if head is Kind.GOOD and _read(rest) in _PLAINLY_BAD:  # income of the poor; spending on tobacco
        return Kind.UNCLEAR
    if head is Kind.BAD and Kind.REMEDY in rest:  # diabetics in treatment; infections after treatment
        return Kind.UNCLEAR
    return head


def _said_of(population: Kind | None, predicate: Kind | None) -> Kind | None:
    """The verdict on "population who predicate"."""
    if predicate in _DECISIVE or predicate is Kind.UNCLEAR or population in (None, Kind.TOPIC):
        return predicate
    if population is Kind.FAILURE:  # deaths that occur at home
        return population
    return Kind.UNCLEAR  # victims who told the police: the words that matter are not on the lists


def _strongest(kinds: list[Kind]) -> Kind | None:
    for kind in _BY_STRENGTH:
        if kind in kinds:
            return kind
    return None


def _opposite(kind: Kind) -> Kind:
    return Kind.GOOD if kind in _WORSE else Kind.BAD


def _reversed_by(word: Kind, head: list[Kind], after: Kind | None) -> Kind | None:
    """The verdict on a phrase with a reversing `word` between its `head` and words that amount to `after`."""
    if after is Kind.UNCLEAR:
        return after
    before = _strongest(head)
    if word is Kind.BELOW:
        if before in _PLAINLY_BAD and after not in _PLAINLY_BAD:  # noise below the limit; deaths below five
            return Kind.UNCLEAR
        return Kind.BAD if before or after else None
    if word is Kind.LESS and head and head[-1] in _WORSE and after in (None, Kind.TOPIC):  # poverty reduction
        return Kind.GOOD
    if before in _PLAINLY_BAD:  # deaths without medical care
        return _read_head(head)
    if after is not None:
        return _opposite(after)
    if word is Kind.WITHOUT:
        return Kind.BAD
    if before is not None:  # ingresos bajos; insurance: none
        return _opposite(before)
    return None
