"""What offices print around a figure: a bound, brackets, an interval or a currency's code.

The patterns match shapes. Most files need none of them, so the grammar imports this module only on demand.
"""

import re
from typing import Literal, NamedTuple

_INTERVAL = re.compile(
    r"""
    (?: (?:±|\+/?-) \s? [09.,]+ \s? %?
      | [(\[] (?: (?:99%\ ?)? (?:CI|IC|UI|SE|SD|se|sd) [:=]? )?
        [-–−+±<>\s]* [09.] (?: [-–—−+<>09.,;:%\s] | to )*
        [)\]] \*{0,3}
    )$
    """,
    re.VERBOSE,
)
_NUMBERED_FOOTNOTE = re.compile(r"(?<=[09]) 9\)$")
_BRACKETS = re.compile(r"(?P<opening>[$£€]?\s?[(\[]\s?)[^()\[\]]+?(?P<closing>\s?[)\]])%?")
_LEADING_BOUND = re.compile(r"(?:[<>]=?|[≤≥])\s?")
_CURRENCY_CODE = re.compile(r"(?P<code>[A-Za-z]{1,3})\.?\s")

# ISO 4217's codes, less those that are also English words, and some national abbreviations.
_CURRENCIES = """
    AED AFN AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF CLP CNY
    COP CRC CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD GBP GEL GHS GMD GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD
    IRR ISK JMD JOD JPY KES KGS KHR KMF KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR
    MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD
    SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XOF XPF YER
    ZAR ZMW ZWL RMB RM Rp kr Kr Ksh KSh Tk Php
"""


class Decorations(NamedTuple):
    """A shape taken apart. What is left in `figure` may or may not be a number."""

    figure: str
    start: int  # where the figure starts in the shape
    bound: Literal["", "below", "above"]
    bracketed: bool
    has_interval: bool
    currency: str


def take_apart(shape: str) -> Decorations:
    """Strip the decorations off a shape, from the outside in."""
    figure = _NUMBERED_FOOTNOTE.sub("", shape)
    start = 0
    interval = _INTERVAL.search(figure)
    has_interval = False
    if interval and any(digit in figure[: interval.start()] for digit in "09"):
        figure = figure[: interval.start()].rstrip()
        has_interval = True

    brackets = _BRACKETS.fullmatch(figure)
    if brackets:
        start = brackets.end("opening")
        figure = figure[start : brackets.start("closing")]

    bound: Literal["", "below", "above"] = ""
    sign = _LEADING_BOUND.match(figure)
    if sign:
        bound = "below" if figure[0] in "<≤" else "above"
        start += sign.end()
        figure = figure[sign.end() :]
    elif figure.endswith(("+", "-")):
        bound = "below" if figure.endswith("-") else "above"
        figure = figure[:-1].rstrip()

    currency = ""
    code = _CURRENCY_CODE.match(figure)
    if code and code["code"] in _CURRENCIES.split():
        currency = code["code"]
        start += code.end()
        figure = figure[code.end() :]
    return Decorations(figure, start, bound, bool(brackets), has_interval, currency)
