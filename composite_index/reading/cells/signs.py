"""Tells a column that is truly signed from one whose minus signs stand for brackets.

A spreadsheet turns a typed (12.5) into -12.5. Where the brackets meant "based on few cases", the negatives mirror the
positives: they have the same sizes, with a hole around zero. A signed measure runs through zero instead.
"""

import re

import numpy as np

from composite_index.arrays import Floats

_SIGNED_HEADER = r"""(?x)
    (?<![a-z])
    ( change | chg | growth | net | balance | diff(erence)? | delta | minus | gap | margin | surplus | deficit | profit
    | returns? | inflation | migration | anomaly | residual | deviation | trend | z | zscore | temp(erature)?
    | lat(itude)? | lon(gitude)? | long | lng | saldo | solde | varia[cçtz]\w+ | cambio | crecimiento | crescimento
    | croissance | [eé]volution | \w*ver[aä]nderung | \w*wachstum | crescita
    )s?
    (?![a-z])
"""
SIZE_REACH = 1.5  # times the largest positive; a larger negative mirrors nothing
_WIDEST_RATING = 10  # whole scores from -10 to 10 often shun the middle
_NEAR_ZERO = 0.2  # of the mean size
_MOST_NEAR_ZERO = 0.02  # of the values; a bell curve around zero has 13% there
_MIN_OF_EACH_SIGN = 5  # fewer negatives can be a few places in decline
_LOG_ODDS_FOR_PROOF = 10  # about 20,000 to 1, since a clean table must not stop
_LOG_ODDS_FOR_LIKELY = 2  # about 7 to 1, once brackets are known to be there
_TAIL_RATIO = 2  # in a true tail, the positives under the typical negative's size are about as few as the negatives
_TAIL_SLACK = 10  # cells, for chance


def is_named_as_signed(header: str) -> bool:
    """Whether the header names something that can be negative, such as growth or a balance."""
    return bool(re.search(_SIGNED_HEADER, re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).lower()))


def is_surely_mirrored(values: Floats) -> bool:
    """Whether the values alone prove that their signs are no part of the measure. They hold no gaps."""
    n_negative = np.count_nonzero(values < 0)
    if min(n_negative, len(values) - n_negative) < _MIN_OF_EACH_SIGN:
        return False
    sizes = np.abs(values)
    if np.count_nonzero(sizes < _NEAR_ZERO * sizes.mean()) > _MOST_NEAR_ZERO * len(values):
        return False
    return may_be_mirrored(values) and _log_odds_of_mirroring(values) > _LOG_ODDS_FOR_PROOF


def may_be_mirrored(values: Floats) -> bool:
    """Whether there are negatives, with sizes like those of the positives, and the values are no rating scale."""
    sizes = -values[values < 0]
    positives = values[values > 0]
    if not len(sizes) or not len(positives):
        return False
    if np.abs(values).max() <= _WIDEST_RATING and not (values % 1).any():
        return False
    return bool(positives.min() / SIZE_REACH <= np.median(sizes) <= positives.max() * SIZE_REACH)


def is_likely_mirrored(values: Floats) -> bool:
    """Whether the negatives are better explained as bracketed figures than as the low end of the column."""
    return may_be_mirrored(values) and _log_odds_of_mirroring(values) > _LOG_ODDS_FOR_LIKELY


def has_stray_negatives(values: Floats) -> bool:
    """Whether a few negatives are too large to be the tail of the positives."""
    sizes = -values[values < 0]
    n_smaller = np.count_nonzero((values >= 0) & (values <= np.median(sizes)))
    return bool(n_smaller > _TAIL_RATIO * len(sizes) + _TAIL_SLACK)


def _log_odds_of_mirroring(values: Floats) -> float:
    """The log likelihood ratio of normal sizes with random signs, against normal values."""
    values = values[values >= -SIZE_REACH * values.max()]  # one far outlier would outweigh all the rest
    spread_of_sizes = np.abs(values).std()
    if spread_of_sizes == 0:  # a two-valued variable
        return -np.inf
    share = np.mean(values < 0)
    cost_of_signs = -share * np.log(share) - (1 - share) * np.log(1 - share)
    return float(len(values) * (np.log(values.std() / spread_of_sizes) - cost_of_signs))
