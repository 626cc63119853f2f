"""The `placeholders` check: nothing may be left to fill in."""

import re
from collections.abc import Iterator

from sendable.checks.brackets import bracketed_blanks
from sendable.domain.facts import Facts
from sendable.domain.findings import Finding
from sendable.language.figures.spot import any_of, words
from sendable.language.plain import Cover, Rewritten, Span, is_latin, occurrences, plain, without_addresses
from sendable.language.translate import tr


def _either(*patterns: str) -> str:
    return "|".join(patterns)


_TEMPLATE_SLOT = _either(
    r"[$#]?\{{1,3}[^{}\n]{0,80}\}{1,3}",  # {{name}}, #{고객명}
    r"\{\{ ?[\w.]*|(?<!\w)\w{1,40}\}\}",  # the same, cut off
    r"<%.{1,60}?%>|\*\|\w{1,40}\|\*",
    r"(?<!\d)[%@]{1,2}[^\W\d]\w{1,40}[%@]{1,2}",  # %NAME%
    r"(?<!\d)%(?:\(\w+\)|\d\$|\.\d)?[sdf](?![A-Za-z])",  # %s
    r"(?<!\d)\$(?!USD|CAD|AUD)(?:[A-Za-z][A-Za-z_]{2,}|[^\W\x00-\x7f]{2,}\$)",  # $name
)
_SIGNS = "○◯〇△▲□■◇◆☆★●"
_UNIT = any_of(words("원 님 고객 년 월 일 시 분 영업일 달러 개월 주 건 %")) + "(?![문의반])"
_MASK_LETTERS = _either(
    rf"[Xx]{{2,}}|OO+|oo+|NN+|[#ㅇ{_SIGNS}]{{2,40}}",
    r"[Xx#ON](?=[,.][Xx#ON]{2})",  # X,XXX
    rf"(?<![*?])[*?]{{2,12}}(?= ?{_UNIT})",  # ***님
)
# The letters, with the rest of the figure that they stand in for: ORD-XXXXX, 20XX-XX-XX.
_MASK = (
    r"(?<![A-Za-z\d])(?:[A-Z]{1,4}-|\d{1,4}[-,./]?){0,3}"
    rf"(?>{_MASK_LETTERS})(?:[-,./: ]?(?:[XxON#{_SIGNS}]{{2,40}}+|\d++)){{0,8}}(?![A-Za-z])"
)
_ONE_LETTER = _either(
    rf"(?<![A-Za-z\d])[XxONnㅇ○◯〇△□?_](?:[~-][A-Z○])?(?:{_UNIT}| 영업일)",  # O월, N일
    r"\b[XN](?:-[A-Z])? (?:business |working )?(?:days|hours|weeks|won|dollars)",
    r"[$₩€£] ?[Xx?](?![A-Za-z])",
)
_RULED_BLANK = _either(r"__+(?:[A-Za-z][A-Za-z_]{1,40}__)?", r"(?<= )\?{3,}")
_DATE_PART = any_of(words("YYYY YY MM DD HH SS yyyy yy mm dd hh ss"))
_DATE_FORMAT = _either(
    rf"(?<![A-Za-z]){_DATE_PART}(?:[-./: ] ?{_DATE_PART}){{1,5}}(?![A-Za-z])",
    rf"(?<![A-Za-z])(?:(?:{_DATE_PART}|[MD])[년월일시]|(?:YYYY(?:MMDD)?|DD)(?![A-Za-z]))",
)
_ZEROS = _either(
    r"(?<![\d,.:])(?<!\d[ -])(?:0[0,]*0 ?(?:원|년|월|일|님|고객님)|0월 0+일|0000[-.]00[-.]00|00/00(?:/0+)?)",
    r"(?<![\d-])(?:\d{2,3}-)?0{3,4}-0000(?![\d-])",
    r"(?<=[$₩])0[0,]*0(?:\.00)?(?![\d,])",
    r"[A-Z]{2,4}-0{4,}(?![\d-])",
)
_STAND_INS = words("""
    TBD TBA TBC TODO FIXME PLACEHOLDER tbd undefined NaN null NULL Lorem_ipsum lorem_ipsum John_Doe Jane_Doe
    Dear_Customer_Name Dear_Name Dear_NAME Your_Name YOUR_NAME 홍길동 아무개 고객명님 고객명_님 고객명_고객님
""")
_STAND_IN = rf"{any_of(_STAND_INS)}(?![A-Za-z]| and void)"
_WRITERS_NOTE = _either(
    r"\b(?:[Ii]nsert|INSERT|ENTER|ADD)(?: [\w']+){1,5}? (?:here|HERE)",
    r"\bINSERT(?: [A-Z]+)+|\b(?:[A-Z]+ ){1,3}(?<!CLICK )HERE|\b(?:\w+ ){1,2}goes here",
    r"여기에 [^.\n]{1,20}?(?:입력|기입|삽입|넣으세요|넣기)(?!해 ?주시|하시|하신|된)",
    # A customer is asked politely, so a sentence that ends in a bare order is for the writer.
    r"(?<!\w)\w{1,10} (?:기입|삽입|기재)(?: ?(?:요망|필요|바람))?(?=[.\n]|$)",
    r"(?<!\w)(?:\w{1,10} )?(?:(?:기입|삽입|기재|입력|추가|작성|수정|삭제|교체|명시)할|넣을|채울|바꿀) 것(?=[.)\n]|$)",
    r"작성자 ?(?:메모|참고|주의)|※ ?작성자",
    r"\b(?:[Nn]ote|NOTE) (?i:to (?:the )?(?:writer|agent|self|editor|reviewer|staff))",
    r"\b(?:[Aa]dd|[Ii]nsert|[Ff]ill in|[Rr]eplace|[Rr]emove|[Dd]elete) [^.\n]{1,60} before sending(?=[.)\n]|$)",
)
# Each pattern comes with a quicker one that it can't match without. Most are then never compiled.
_PATTERNS = (
    (_TEMPLATE_SLOT, re.compile(r"[{}%|@]|\$[^\d ]")),
    (_MASK, re.compile(rf"XX|xx|OO|NN|##|\*\*|\?\?|oo(?![a-z])|[ㅇ{_SIGNS}]")),
    (_ONE_LETTER, re.compile(r"[XNOnx](?![ -~])|[XN][ -]|[$₩€£] ?[Xx?]|[ㅇ○◯〇△□_]|\?\w")),
    (_RULED_BLANK, re.compile(r"__|\?\?")),
    (_DATE_FORMAT, re.compile(r"YY|yy|MM|DD|mm(?![a-z])|dd[-./일]|[MDH][월일시]")),
    (_ZEROS, re.compile(r"0(?<![\d,.]0)[0,월]")),
    (_STAND_IN, re.compile(_STAND_IN)),
    (_WRITERS_NOTE, re.compile("here|HERE|INSERT|ote to|OTE |e sending|여기에|기입|삽입|기재| 것|작성자")),
)


def find_placeholders(text: str, facts: Facts) -> list[Span]:
    """Return the spans, in order, of what is left to fill in a plain text."""
    text = without_addresses(text)
    spans = [*bracketed_blanks(text), *_masks_and_slots(text)]
    if not spans:
        return []
    values = (plain(fact.value).text for fact in facts.by_name.values() if fact.kind != "note")
    quoted = Cover(span for value in values for span in occurrences(text, value))
    merged: list[Span] = []
    for start, end in sorted(spans):
        if quoted.holds(start, end) or (
            text[start] in "[<(【" and end - start > 3 and quoted.holds(start + 1, end - 1)
        ):
            continue
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged


def placeholder_finding(text: str, seen: Rewritten, span: Span) -> Finding:
    start, end = seen.source(*span)
    said = text[start:end]
    message = tr("“{blank}” is still to be filled in. Put the real value there, or remove it.", blank=said)
    return Finding("placeholders", "block", said, start, end, message)


def _masks_and_slots(text: str) -> Iterator[Span]:
    for pattern, gate in _PATTERNS:
        if gate.search(text):
            yield from (found.span() for found in re.finditer(pattern, text) if not _only_looks_blank(text, found))


def _only_looks_blank(text: str, found: re.Match[str]) -> bool:
    (start, end), pattern = found.span(), found.re.pattern
    if pattern == _STAND_IN:
        return is_latin(text[start - 1 : start])  # annulled
    if pattern == _MASK and found[0][-4:].isdigit() and not re.search("[/.]", found[0]):
        return True  # `XXXX-XXXX-XXXX-6114` hides a number on purpose.
    if pattern in (_MASK, _RULED_BLANK):
        # A line of one sign divides the text, and a pair of them adorns a heading.
        is_whole_line = text[start - 1 : start] in "\n" and text[end : end + 1] == "\n"
        is_sign = found[0][0] in "■◆★☆●▲" or (found[0][0] == "#" and text[start - 1 : start] in "\n")
        is_ornament = is_sign and text[end : end + 1] in " \n" and text[end + 1 : end + 3] != "고객"
        is_size = text.startswith(("-Large", "-large", "-Small", "-small"), end)
        return (is_whole_line and end - start >= 8) or is_size or (is_ornament and "," not in found[0])
    return False
