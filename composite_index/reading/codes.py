"""Tells whole numbers that name a place or a period from those that measure something."""

import math
import re
import unicodedata
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from composite_index.arrays import Floats
from composite_index.reading.numbers import Tally

_PLACES = (
    "state|county|district|subdistt?|subdistrict|tehsil|region|reg|province|prov|tract|ward|village|geo|area|country"
    "|municipality|municipio|mun|entidad|ent|comuna|commune|com|dep|departement|kreis|gemeinde|kommune|hh|household"
)
_CODE = re.compile(
    r"ids?|codes?|\w*fips?|\w*geoid|cve\w*|clave|cod|cd|codigo|codice|codgeo|iso|zip|zipcode|postcode|pincode|zcta"
    r"|insee|ibge|ubigeo|ags|gkz|nuts|lau|key|schlussel|kennziffer|kode|kod|uid|sno|serial"
    rf"|({_PLACES})(id|code|cd|nr|no)"
)
# Alone, these name a place or a code. Among other words they are as likely to describe a measure.
_PLACE_HEADER = re.compile(rf"(?!(area|hh|household|village)$)({_PLACES})( no| nr| number)?|pro com|unit mult")
_TIME = re.compile(r"years?|yr|ano|anio|annee|anno|jahr|tahun|time|period|periodo|date|wave|round|month|quarter")
_MEASURE = {"per", "with", "without", "pct", "percent", "share", "rate", "count", "total"}
_SELDOM_MEASURES = re.compile(r"(\w+ )?(rank|ranking|lat|latitude|lon|lng|longitude)")


class Code(NamedTuple):
    reason: str
    sure: bool = True


class Setting(NamedTuple):
    """Where a column stands."""

    unnamed: bool
    leads: bool
    before_text: bool


@lru_cache(maxsize=1 << 13)
def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[a-z]+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced)).lower())


def seldom_a_measure(name: str) -> bool:
    return bool(_SELDOM_MEASURES.fullmatch(" ".join(_words(name))))


def _by_header(words: list[str], values: Floats) -> Code | None:
    if not words or _MEASURE.intersection(words):
        return None
    if _CODE.fullmatch(words[-1]) or _PLACE_HEADER.fullmatch(" ".join(words)):
        return Code("its header")
    if _CODE.fullmatch(words[0]):  # "Code commune", but also "Code violations"
        if any(re.fullmatch(_PLACES, word) or _CODE.fullmatch(word) for word in words[1:]):
            return Code("its header")
        if words[0] in ("id", "code", "cod", "codigo", "cve", "clave", "fips", "zip"):
            return Code("its header", sure=False)
    years = values.min() >= 1800 and values.max() <= 2200
    if any(map(_TIME.fullmatch, words)) and (years or (words[0] not in ("years", "time") and len(words) == 1)):
        return Code("periods")
    return None


def _by_order(values: Floats, setting: Setting) -> Code | None:
    if setting.unnamed and (setting.leads or (values.min() >= 1800 and values.max() <= 2200)):
        return Code("it has no name")
    steps = np.diff(values)
    if len(values) > (2 if values.min() <= 1 else 5) and (np.all(steps == 1) or np.all(steps == -1)):
        return Code("it counts the rows")
    if (setting.leads or setting.before_text) and len(values) > 2:
        if steps.min() >= 0 and steps.max() > 0:
            return Code("it ascends through the file", sure=setting.unnamed)
        if values.min() <= 1 and values.max() <= len(values) and np.all(np.diff(np.sort(values)) == 1):
            return Code("it numbers the rows", sure=setting.unnamed)
    return None


def code_evidence(name: str, values: Floats, tally: Tally, setting: Setting) -> Code | None:
    numbers = tally.forms("number")
    padded = sum(count for _, found, count in numbers if found.padded)
    if padded and not any(found.punctuated for _, found, _ in numbers):
        return Code("leading zeros", sure=padded > 2 or bool(_by_header(_words(name), np.zeros(1))))
    head = [value for value in values[:16].tolist() if not math.isnan(value)]
    if not all(value.is_integer() for value in head):
        return None
    words = _words(name)
    counting = all(abs(later - value) == 1 for value, later in pairwise(head))
    if not (counting or any(setting) or _by_header(words, np.array(head))):  # spares most columns a full pass
        return None
    values = values[~np.isnan(values)]
    if not len(values) or values.min() < 0 or (values != np.floor(values)).any():
        return None
    return _by_header(words, values) or _by_order(values, setting)
