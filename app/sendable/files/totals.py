"""Recognising the label of a row of totals."""

import re

from sendable.files.table import Cell
from sendable.language.text import fold

_MAX_LABEL_LENGTH = 60
_TOTAL_WORD = re.compile(r"[계총]|total|sum", re.IGNORECASE)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_DECORATION = " *#=-_~:.·※▶►■□●○◆◇★☆[]()<>【】〈〉《》"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_DATE = (
    r"(?:\d{1,4}(?:[-./] ?\d{1,4}){1,2}\.?|20\d{6}|(?:\d{1,4} ?(?:년|월|일|주차?|분기) ?){1,3}[자분]?"
    rf"|(?:\d\d? )?{_MONTH}(?: \d\d?,?)?(?: \d{{4}})?)"
)
_PERIOD = rf"{_DATE}(?: ?[-~] ?{_DATE})?"
_COUNT = r"(?:총 ?)?\d[\d,]* ?(?:건|개|행|명|원|(?:row|record|item|order|transaction|payment|case)s?)"
_KOREAN_LABEL = (
    # The space tells `카드 소계` from a name such as `박소계`.
    r"(?:\S+ ){1,2}(?:합|소|총|누|총합)계"
    r"|(?:총|전체|[일주월연년][별간]?|당[일월]|금[일월]|분기|기간|누적|중간|부분|페이지"
    r"|결제|승인|취소|환불|정산|매출|거래)? ?"
    r"(?:[합소총누] ?|총 ?합 ?)?계(?: ?금?액)?|총 ?합|총 ?(?:금?액|건수)"
)
_ENGLISH_LABEL = (
    r"(?:(?:grand|sub|running|daily|weekly|monthly|day|month|page|batch|net|overall|report|cumulative)[ _-]?)?"
    r"totals?(?: (?:amount|count|rows|records|orders|transactions|sum))?|sum"
)
_LABEL = re.compile(
    rf"(?:{_PERIOD} ?(?:{_KOREAN_LABEL})|(?:{_PERIOD} )?(?:{_KOREAN_LABEL}|{_ENGLISH_LABEL}))"
    rf"(?: ?: ?[-$₩€£]?\d.*| ?{_COUNT}|(?: ?[-:] | ){_PERIOD}| (?:for|as of) .+)?"
    r"|총 ?\d[\d,]* ?건"
)


def is_total(cell: Cell) -> bool:
    """Return whether `cell` is a label such as `3월 12일 소계` or `Total: 200 rows`. `TOTAL-1` is an id."""
    if not isinstance(cell, str) or len(cell) > _MAX_LABEL_LENGTH or not _TOTAL_WORD.search(cell):
        return False
    text = fold(cell)
    spellings = (text, _BRACKETED.sub(" ", text))
    return any(_LABEL.fullmatch(" ".join(spelling.split()).strip(_DECORATION)) for spelling in spellings)
