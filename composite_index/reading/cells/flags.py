"""Letters after a figure: which may be an office's flag, and which may be a unit that changes its size."""

_EUROSTAT_LETTERS = frozenset("bcdefinprsuz")
_MOST_EUROSTAT_LETTERS = 3
_ESTIMATED_PROVISIONAL_REVISED = frozenset("eEpPrR")
_ONLY_FLAGS = frozenset({"e", "ep", "be", "bep"})
_QUALITY_GRADES = frozenset("ABCDEF")  # Statistics Canada's
_ALWAYS_MULTIPLES = frozenset("kKmM")
_MULTIPLES = frozenset({"b", "bn", "cr", "k", "l", "m", "mn", "t", "tn"})  # billion, crore, lakh and the like


def may_be_flag(letters: str, is_attached_to_whole: bool) -> bool:
    """Whether bare letters after a figure may be a flag. On a whole number most make a code, as in 12A."""
    if is_attached_to_whole:
        return letters in _ESTIMATED_PROVISIONAL_REVISED
    if len(letters) == 1:
        return letters.isascii() and letters.isalpha() and letters not in _ALWAYS_MULTIPLES
    return _are_eurostats(letters)


def is_usual_flag(letters: str, has_decimals: bool) -> bool:
    """Whether offices use these letters as a flag, so that they need no plain figure beside them."""
    if letters in _QUALITY_GRADES and has_decimals:
        return True
    return letters in _ESTIMATED_PROVISIONAL_REVISED or _are_eurostats(letters)


def is_never_a_unit(letters: str) -> bool:
    """Whether the letters only say estimated, provisional or a break in the series. A lone p may be pence."""
    return letters in _ONLY_FLAGS


def may_be_multiple(letters: str) -> bool:
    """Whether the letters also abbreviate a large number."""
    return letters.lower() in _MULTIPLES


def _are_eurostats(letters: str) -> bool:
    return 0 < len(letters) <= _MOST_EUROSTAT_LETTERS and _EUROSTAT_LETTERS.issuperset(letters)
