"""Splits a name into words, and looks each up in the lists under words/, which has a file for each language.

A file has a `[heading]` for each kind of word, and under it entries between commas. Case and accents don't matter.

| Entry | Matches |
|---|---|
| `death` | that word, and its plural in -s |
| `pollut*` | any word that starts so; a stem has four letters or more |
| `*armut*` | also inside a word, as in German compounds and in `childpoverty` |
| `out of school*` | these words in a row; the first is spelled in full |
| `below # year` | with any number in that place |

The longest entry wins. All languages are read at once, so an entry must not mean something else in another.
"""

import os
import re
from collections.abc import Iterator
from enum import IntEnum, auto
from functools import cache, lru_cache

from composite_index.reading.words import unaccented

LANGUAGES = ("english", "spanish", "portuguese", "french", "german", "italian")
ANY_NUMBER = "#"
STEM_KEY = 4  # letters; a shorter stem would match by chance
LONGEST_NAME = 400  # characters that are read; the rest of a longer header is a note
CACHED_WORDS = 1 << 14  # more than the distinct words in the widest table's headers

# An acronym before a small ending (NEETs, GDPpc), an acronym, a word, a number, or a sign that matters.
_WORD = re.compile(r"[A-Z]{2,}(?=(?:s|pc)(?![a-z]))|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[()%]")


class Kind(IntEnum):
    """What a word does in a name. The lists' headings are these, in small letters."""

    FLAWED = auto()  # bad, whatever it describes: unsafe sanitation, delayed treatment
    FAILURE = auto()  # bad, even after a remedy: vaccine refusal
    REMEDY = auto()  # good, even beside a bad thing: cancer screening
    BAD = auto()  # bad, even after a good thing: income inequality
    GOOD = auto()
    BURDEN = auto()  # bad if nothing else speaks; it may only name a group: disabled people in employment
    ASSET = auto()  # good if nothing else speaks: toilet, school
    TOPIC = auto()  # says nothing alone, but it is bad to lack it: water, work
    RESPONSE = auto()  # says nothing alone, and after a bad thing leaves it in doubt: flood plan, sickness benefit
    UNCLEAR = auto()  # leaves the name to the data: rank, inverted
    HIGH_IS_GOOD = auto()  # says so outright, whatever else the name has: higher is better
    HIGH_IS_BAD = auto()
    WITHOUT = auto()  # reverses what follows, and is bad before a thing that the lists don't know
    NOT = auto()  # reverses what follows
    NOR = auto()  # the same, unless a negation came before: ni estudia ni trabaja
    LESS = auto()  # reverses what follows, or else what precedes: low income, poverty reduction
    BELOW = auto()  # bad beside anything that is measured: income below 60%, below the poverty line
    NON = auto()  # reverses the next word only
    LINK = auto()  # ends the head of the phrase: of, against
    WHO = auto()  # what comes before it is only the population
    PER = auto()  # starts a denominator or an aside
    AND = auto()  # joins two negations, which then don't cancel: low or no income
    NEUTRAL = auto()  # says nothing, though a shorter entry would match it
    OPEN = auto()
    CLOSE = auto()


def _unaccented(text: str) -> str:
    return unaccented(text).replace("ß", "ss")


def _one_spelling(text: str) -> str:
    """Small letters, with German's ae, oe and ue the same as the umlauts that they stand for."""
    return text.lower().replace("ae", "a").replace("oe", "o").replace("ue", "u")


def words_of(name: str) -> list[str]:
    """Return the words of a name in prose, snake_case or CamelCase, spelled as the vocabulary has them."""
    words = _WORD.findall(_unaccented(name[:LONGEST_NAME]))
    return _one_spelling(" ".join(words)).split()


def _matches(word: str, entry: str) -> bool:
    if entry == ANY_NUMBER:
        return word.isdigit()
    if entry.endswith("*"):
        return word.startswith(entry[:-1])
    return word in (entry, entry + "s")


def _initial(word: str) -> str:
    return ANY_NUMBER if word.isdigit() else word[0]


class Vocabulary:
    """The entries of all the languages, kept as they are written: a table needs too few to repay arranging them all."""

    def __init__(self, entries: dict[str, Kind]) -> None:
        self.entries = entries
        self.phrases: dict[str, list[str]] = {}  # by their first word
        self.inner_stems: dict[str, list[str]] = {}  # by their first letters
        for entry in entries:
            if " " in entry:
                self.phrases.setdefault(entry.partition(" ")[0], []).append(entry)
            elif entry[0] == "*":
                self.inner_stems.setdefault(entry[1 : 1 + STEM_KEY], []).append(entry[1:-1])
        for stems in self.inner_stems.values():
            for stem in stems:
                entries[stem + "*"] = entries[f"*{stem}*"]  # an inner stem may also start a word
        self.kinds_of_word = lru_cache(CACHED_WORDS)(self._kinds_of_word)
        self.endings_after = cache(self._endings_after)

    def kinds_in(self, name: str) -> list[Kind]:
        """Return the kind of each word or phrase in a name. A word that no list has is neutral."""
        words = words_of(name)
        kinds: list[Kind] = []
        next_unread = 0
        for position, word in enumerate(words):
            if position < next_unread:
                continue
            phrase = self._longest_phrase(word, words[position + 1 :]) if word in self.phrases else None
            if phrase is None:
                kinds += self.kinds_of_word(word)
            else:
                n_words, kind = phrase
                kinds.append(kind)
                next_unread = position + n_words
        return kinds

    def _longest_phrase(self, first: str, following: list[str]) -> tuple[int, Kind] | None:
        """The number of words and the kind of the longest phrase that starts here."""
        if not following:
            return None
        longest = None
        for rest, kind in self.endings_after(first).get(_initial(following[0]), ()):
            fits = len(rest) <= len(following) and all(map(_matches, following, rest))
            if fits and (longest is None or 1 + len(rest) > longest[0]):
                longest = (1 + len(rest), kind)
        return longest

    def _endings_after(self, first: str) -> dict[str, list[tuple[list[str], Kind]]]:
        """The other words and the kind of each phrase that starts with this word, by the second word's initial."""
        endings: dict[str, list[tuple[list[str], Kind]]] = {}
        for phrase in self.phrases[first]:
            rest = phrase.split()[1:]
            endings.setdefault(_initial(rest[0]), []).append((rest, self.entries[phrase]))
        return endings

    def _kinds_of_word(self, word: str) -> tuple[Kind, ...]:
        """The kind of a word, or of each part of a compound."""
        kind = self.entries.get(word)
        if kind is None and len(word) >= STEM_KEY:  # a shorter word in -s is more likely an acronym than a plural
            kind = self.entries.get(word.removesuffix("s"))
        if kind is not None:
            return (kind,)
        if len(word) < STEM_KEY or word.isdigit():
            return (Kind.NEUTRAL,)
        return self._kinds_of_stems(word) or (Kind.NEUTRAL,)

    def _kinds_of_stems(self, word: str) -> tuple[Kind, ...]:
        """The kinds of the longest stem that starts a word, and of the stems inside the rest of it."""
        kinds = []
        position = 1
        for length in range(len(word), STEM_KEY - 1, -1):
            kind = self.entries.get(word[:length] + "*")
            if kind is not None:
                kinds.append(kind)
                position = length
                break
        last_position = len(word) - STEM_KEY
        while position <= last_position:
            candidates = self.inner_stems.get(word[position : position + STEM_KEY])
            if candidates:
                stem = max((inner for inner in candidates if word.startswith(inner, position)), key=len, default="")
                if stem:
                    kinds.append(self.entries[stem + "*"])
                    position += len(stem)
                    continue
            position += 1
        return tuple(kinds)


def lists_of(language: str) -> Iterator[tuple[Kind, list[str]]]:
    """Yield each kind of word in a language's file, with its entries."""
    with open(os.path.join(os.path.dirname(__file__), "words", f"{language}.txt"), encoding="utf-8") as file:
        lines = file.read().splitlines()
    text = ", ".join([_unaccented(line) for line in lines if line and line[0] != "#"])
    for block in text.split("[")[1:]:
        heading, _, body = block.partition("]")
        yield Kind[heading.upper()], _one_spelling(body).strip(", ").split(", ")


@cache
def vocabulary() -> Vocabulary:
    """Return the vocabulary, which is read from its files when it is first wanted."""
    entries = {"(": Kind.OPEN, ")": Kind.CLOSE}
    for language in LANGUAGES:
        for kind, listed in lists_of(language):
            entries.update(dict.fromkeys(listed, kind))
    return Vocabulary(entries)
