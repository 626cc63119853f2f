"""Amounts: a number with a currency before it, after it, or both."""

import re
import unicodedata
from decimal import Decimal

from sendable.language.figures.currencies import (
    COUNTRIES,
    HUNDREDTHS,
    ISO_CODES,
    KOREAN_NAMES,
    LEADING_WORDS,
    NAMES,
    Currencies,
)
from sendable.language.figures.figure import Figure, Money
from sendable.language.figures.spot import Spot, any_of, ends_word, value_of, words

_SIGN = r"[^\w\s!-#%-~]"
# Matched against the reversed text, so that it needn't be searched for.
_LEADING_REVERSED = re.compile(rf"(?:-| ?)(?:({_SIGN})(?:[a-z]{{1,3}}(?![a-z]))?|\.?[a-z]{{2,3}}(?![a-z\d_-])|\\)")
_TRAILING = re.compile(
    rf"여?[ -]?(?:({any_of(COUNTRIES)})(?: |(?![a-z])))?"
    rf"({any_of(KOREAN_NAMES)}|[a-zł]+(?![a-z\d]|'t| ?\$)|[円元圓]|{_SIGN})"
)
_HUNDREDTHS_PART = re.compile(rf",?(?: and)? ?(\d\d?) ?{any_of([*HUNDREDTHS, 'c'])}(?![a-z])")
_HUNDREDTHS_UNNAMED = re.compile(r"(?:(?<=dollar)|(?<=s)) (\d\d)(?=[.,]?$|[.,] | (?:is|was|on|for|to|from|as)\b)")
_SPACED_THOUSANDS = re.compile(r"(?:[ ']\d{3})+(?:[.,]\d\d?)?(?!\d|,\d)")
_NAMED_COUNTRIES = tuple(f"{country} " for country in COUNTRIES if not country.isascii())
# Words that begin like a currency.
NOT_CURRENCIES = words("""
    원인을 원인은 원인이 원인으로 원인에 원인도 원인_확인 원인_파악 원하 원활 원래 원칙 원본 원격 원장
    동안 동일 동의 불가 불일치 불만 불안
""")
# `1원도` and `not one cent` say "nothing at all".
_DENIALS = words("not_ n't_ never_ no_ without_")

_Named = tuple[int, Currencies]


def read_money(spot: Spot) -> Figure | None:
    digits, end = spot.digits, spot.end
    if len(digits) <= 3 and (groups := _SPACED_THOUSANDS.match(spot.after)):
        digits, end = digits + groups[0].replace(" ", "").replace("'", ""), end + groups.end()
    leading, trailing = _leading(spot), _trailing(spot, end)
    if not (named := leading or trailing) or (not leading and _ends_a_code(spot)):
        return None
    start, currencies = leading[0] if leading else spot.start, named[1]
    amount = _amount(digits, currencies)
    if trailing:
        end, others, name = trailing
        currencies = _shared(currencies, others)
        if amount == 1 and _says_nothing_at_all(spot, end):
            return Figure(start, end, ())
        if amount is not None and name in HUNDREDTHS and not leading:
            amount /= 100
        elif amount is not None and name != "원":
            amount, end = _with_hundredths(spot.text, amount, end)
    if spot.before.endswith(_NAMED_COUNTRIES):
        currencies = _shared(currencies, COUNTRIES.get(spot.before.split()[-1], currencies))
    return Figure(start, end, (Money(amount, currencies),))


def names_currency(text: str, at: int) -> bool:
    """Say whether the name of a currency follows this place."""
    found = _TRAILING.match(text, at)
    return bool(found and (found[2] in NAMES or found[2] in HUNDREDTHS))


def _ends_a_code(spot: Spot) -> bool:
    """Say whether the digits are those of `ORD-58213 원인`."""
    return spot.digits.isdigit() and spot.before.endswith("-") and spot.cased[spot.start - 2 : spot.start].isupper()


def _leading(spot: Spot) -> _Named | None:
    if not (found := _LEADING_REVERSED.match(spot.before[:-8:-1])):
        return None
    start, sign = spot.start - found.end(), found[1]
    name = found[0][::-1].rstrip(" -")
    if sign:
        if name in NAMES:
            return start, NAMES[name]
        return (start + len(name) - 1, NAMES.get(sign, ())) if unicodedata.category(sign) == "Sc" else None
    if found[0][0] == "-":
        return None  # `USD-1234` is an identifier.
    if name == "\\":
        return start, NAMES["₩"]  # Korean fonts draw the backslash as the won sign.
    if name in LEADING_WORDS:
        return start, NAMES[name]
    code = spot.cased[start : start + len(name)]
    return (start, (code,)) if code in ISO_CODES else None


def _trailing(spot: Spot, at: int) -> tuple[int, Currencies, str] | None:
    """Return where the currency after the number ends, what it may be, and its name."""
    text = spot.text
    if not (found := _TRAILING.match(text, at)):
        return None
    country, name, (start, end) = found[1], found[2], found.span(2)
    currencies = NAMES.get(name, HUNDREDTHS.get(name))
    if currencies is None:
        if spot.cased[start:end] in ISO_CODES:
            currencies = (name.upper(),)
        elif len(name) == 1 and unicodedata.category(name) == "Sc":
            currencies = ()
        else:
            return None
    if _belongs_elsewhere(spot, name, start, end):
        return None
    return end, _shared(currencies, COUNTRIES[country]) if country else currencies, name


def _belongs_elsewhere(spot: Spot, name: str, start: int, end: int) -> bool:
    """Say whether what looks like this number's currency starts another word, or the next amount."""
    text = spot.text
    spaced = text[start - 1] == " "
    if name in KOREAN_NAMES:
        return (spaced or name in "동불") and (not ends_word(text, end) or text.startswith(NOT_CURRENCIES, start))
    if name == "p":
        return spaced or text.startswith(".m", end) or not spot.cased[start].islower() or len(spot.digits) > 2
    if not name.isalpha():
        return text[end : end + 1].isdigit()
    # `March 5 USD 250`
    is_small = len(spot.digits) <= 4 and spot.digits.isdigit()
    starts_next = text[end : end + 2].lstrip()[:1].isdigit() and not _HUNDREDTHS_PART.match(text, end)
    return is_small and starts_next and name.upper() in ISO_CODES


def _amount(digits: str, currencies: Currencies) -> Decimal | None:
    if currencies == ("EUR",) and digits[-4:-3] == "." and "," not in digits and digits[0] != "0":
        digits = digits.replace(".", "")  # `€1.299` has no third decimal.
    return value_of(digits)


def _with_hundredths(text: str, amount: Decimal, end: int) -> tuple[Decimal, int]:
    """Take in the rest of `12달러 50센트` or `twelve dollars fifty`."""
    if part := _HUNDREDTHS_PART.match(text, end) or _HUNDREDTHS_UNNAMED.match(text, end):
        return amount + Decimal(part[1]) / 100, part.end()
    return amount, end


def _shared(first: Currencies, second: Currencies) -> Currencies:
    return first if first is second else tuple(code for code in first if code in second)


def _says_nothing_at_all(spot: Spot, end: int) -> bool:
    return spot.text.startswith(("도", "이라도", "까지", " 한 푼", " 단위"), end) or any(
        denial in spot.before for denial in _DENIALS
    )
