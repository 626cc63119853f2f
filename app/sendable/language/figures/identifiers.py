"""Order numbers, card endings and phone numbers."""

import re

from sendable.language.figures.figure import Code, Figure, Phone
from sendable.language.figures.spot import Spot, words
from sendable.language.text import keyword

_CODE_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789-_"
_LONGEST_CODE = 200
_CODE = re.compile(r"[a-z\d]+(?:[-_][a-z\d]+)*")
_PHONE = re.compile(
    r"(?:\d{1,3}[ .-]?(?:\(\d{1,4}\) ?)|\d{1,4}\) ?|\d{1,4}(?: ?- ?|[ .·]))"
    r"(?:\d{1,4}(?: ?- ?|[ .·])){0,3}\d{3,4}(?![\da-z]|[,-]\d| ?[원년])|\d{9,13}(?![\da-z-])"
)
_MASKED = re.compile(r"(?:[\d -]{0,9}?[*•●x]{2,}[ -]?)+(\d+)")
_MASKS = words("** •• ●● xx")
_ELISIONS = (*_MASKS, "...", "··", " x")
_NAMES_A_TAIL = re.compile(
    r"(?:자리|번호|코드"
    r"|\b(?:ending|ends|digits|number|no\.|id|code|reference|ref\.?))"
    r"(?:[은는이가]| in| with| is| are)?[ :(\[\"']*$"
)
_NAMES_ITS_OWNER = words("order_ card_ invoice_ 주문_ 카드_ 카드(")
_KOREAN_SERVICE_LINES = words("15 16 18")


def read_code(spot: Spot) -> Figure | None:
    """Read letters and digits that are written as one word."""
    lead = spot.before[len(spot.before.rstrip(_CODE_CHARACTERS)) :].lstrip("-_")
    found = _CODE.match(spot.text, spot.start - len(lead), spot.end + _LONGEST_CODE)
    if not found or found.end() < spot.start or not (lead or found.end() > spot.end):
        return None
    characters = found[0].replace("-", "").replace("_", "")
    digits = sum(map(str.isdigit, characters))
    if digits == len(characters):
        return Figure(*found.span(), (Code(characters),)) if digits >= 6 else None
    is_named = len(characters) >= 3 and _NAMES_A_TAIL.search(spot.before[: len(spot.before) - len(lead)])
    if (
        not lead
        and not is_named
        and found[0].lstrip("0123456789-").isalpha()
        and not spot.cased[found.end() - 1].isupper()
    ):
        return None  # `500g` and `3-item` are measures.
    # `B2B`, `MP3`, `3D` and `COVID-19` are words.
    is_code = digits >= 3 or is_named or (digits >= 2 and len(found[0]) == len(characters) >= 6)
    return Figure(*found.span(), (Code(characters),) if is_code and not is_program_code(found[0]) else ())


def is_program_code(word: str) -> bool:
    """Tell `ERR_42` and `partial_cancel_v2`, which a program says, from an order number like `ORD_2291`."""
    if "_" not in word or not word[0].isalpha():
        return False
    return not re.search(r"\d{4}", word) or sum(part.isalpha() for part in word.split("_")) > 1


def read_tail(spot: Spot) -> Figure | None:
    """Read the digits that a mask leaves: `****4821`, `010-****-7741`."""
    if (
        f" {spot.before}".rstrip(" -").endswith(_ELISIONS)
        and spot.digits.isdigit()
        and not spot.after.startswith(("-*", "-x"))
    ):
        return spot.figure(Code(spot.digits)) if len(spot.digits) > 1 else None
    if spot.after.lstrip(" -").startswith(_MASKS) or spot.after[5:].startswith(("-**", "**")):
        found = _MASKED.match(spot.text, spot.end, spot.end + 24)
        return Figure(*found.span(1), (Code(found[1]),)) if found else None
    return None


def read_phone(spot: Spot) -> Figure | None:
    found = _PHONE.match(spot.text, spot.start)
    if not found:
        return None
    digits = keyword(found[0])
    abroad = spot.before.endswith("+")
    if found[0].isdigit() and not (abroad or digits.startswith(("01", "02", "070", "080"))):
        return None
    is_short_form = digits.startswith(_KOREAN_SERVICE_LINES) if len(digits) == 8 else found[0][3:4] == "-"
    if len(digits) < 7 or (len(digits) < 9 and not is_short_form):
        return None
    opens = abroad or (spot.before.endswith("(") and ")" in found[0])
    # An order number may be grouped like a phone number.
    return Figure(spot.start - opens, found.end(), (Phone("+" * abroad + digits), Code(digits)))


def read_named_number(spot: Spot) -> Figure | None:
    """Read digits that the words around them make an identifier: `끝자리 4821`, `order #7001845`."""
    digits = spot.digits
    if not digits.isdigit() or len(digits) < 2 or spot.after.startswith(("자리", " 자리", " digit", "-digit")):
        return None
    is_named = (
        spot.before.endswith("#")
        or spot.after.startswith(("로 끝나", "으로 끝나"))
        or _NAMES_A_TAIL.search(spot.before)
    )
    if is_named or (len(digits) >= 4 and (spot.before.endswith(_NAMES_ITS_OWNER) or spot.after.startswith("번"))):
        return spot.figure(Code(digits))
    return None
