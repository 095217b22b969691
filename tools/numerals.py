"""Finding the numbers in a text, and telling results from references and algebra."""

import re
from dataclasses import dataclass
from decimal import Decimal

_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
_MINUS = "[-−]"
_POWER = rf"\^\{{{_MINUS}?\d+\}}|\^\d|⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+"
_NUMERAL = re.compile(
    rf"""
    (?P<minus>(?:(?<=[=<>(\[,$|~])|(?<=[=<>,|]\ )|(?<=[a-z]{{2}}\ )|^){_MINUS})?
    (?: 10(?P<power>{_POWER})
      | (?P<digits>(?:\d{{1,3}}(?:(?:,|\{{,\}}|\\,)\d{{3}})+(?![\d.]\d|\d)|\d+)
                   (?:\.\d+)?)
        (?: e(?P<exponent>[-+]?\d+)
          | \s*(?:\\times|×)\s*10(?P<scale>{_POWER}) )?
    )
    (?P<percent>\$?\s?\\?%|\ per\ cent)?
    """,
    re.VERBOSE | re.MULTILINE,
)

# Places where digits name something and measure nothing.
_PLACE = r"\(?\d+(?:\.\d+)*\)?"
_NAMES = re.compile(
    rf"""
      (?i:\b(?:chapters?|sections?|eqs?\.|equations?|figs?\.|figures?|tables?|examples?
           |definitions?|propositions?|exercises?|lectures?|pp?\.|python)|§)
        \s*{_PLACE}(?:(?:,\s|,?\s(?:and|to|or)\s|[-–]){_PLACE}(?![\d%]))*
    | \{{[\w:-]+\}}`[^`]*`                  # a role
    | \b(?:F|BR)\ \d\.\d\b                  # a section of a paper
    | (?:\[\d\d?)?\]\([^)\s]*\)             # a link's target, or a link to a chapter
    | ^\s*(?::{{3,}}|`{{3,}})\{{[\w:-]+\}}\ [\w.]+-[\w.-]+$  # a directive on a label
    | ^\s*:(?:label|name|class|widths):.*$
    | ^\([\w-]+\)=$ | \$\$\ \([\w-]+\)      # the label of a section or an equation
    | _\{{\d+\}} | _\d                      # a subscript
    | (?<![\\\w])[A-Za-z_]+\d+\w*           # an identifier
    | (?<![\d.,])(?:1[6-9]|20)\d\d(?![\d%]|[.,]\d)  # a year; a count is written 2,000
    """,
    re.VERBOSE | re.MULTILINE,
)
# Up to here a whole number is taken for algebra or counting: x^2, "2 groups".
LARGEST_CONSTANT = 10


@dataclass(frozen=True)
class Numeral:
    text: str
    value: Decimal
    start: int


def _exponent(text: str | None) -> int:
    return int((text or "0").translate(_SUPERSCRIPTS).strip("^{}").replace("−", "-"))


def numerals(text: str) -> list[Numeral]:
    """Every number, however it is written: 1,000 or 1{,}000; 3e-4; 10^{6}; 5%."""
    found = []
    for match in _NUMERAL.finditer(text):
        digits = re.sub(r"[^\d.]", "", match["digits"] or "1")
        shift = _exponent(match["power"] or match["exponent"] or match["scale"])
        value = Decimal(f"{digits}e{shift - 2 * bool(match['percent'])}")
        found.append(
            Numeral(match[0], -value if match["minus"] else value, match.start())
        )
    return found


def results(text: str) -> list[Numeral]:
    """The numbers that claim something, and so need a source."""
    blanked = _NAMES.sub(lambda match: " " * len(match[0]), text)
    return [
        numeral
        for numeral in numerals(blanked)
        if not re.fullmatch(rf"{_MINUS}?\d+", numeral.text)
        or abs(numeral.value) > LARGEST_CONSTANT
    ]
