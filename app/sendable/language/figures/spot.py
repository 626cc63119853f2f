"""A number in digits with the words around it, which is what each reader is shown."""

import re
from collections.abc import Iterable
from decimal import Decimal

from msgspec import Struct

from sendable.language.figures.figure import Figure, Reading
from sendable.language.plain import is_hangul

NUMBER = r"\d+(?:[.,]\d+)*"
# Any letter outside ASCII. It stands for Hangul, whose own range is slow to compile.
HANGUL = r"[^\W\x00-\x7f]"

_GROUPED_BY_COMMAS = re.compile(r"(?:\d+|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?")
_GROUPED_BY_POINTS = re.compile(r"(?:\d+|\d{1,3}(?:\.\d{3})+),\d\d?|\d{1,3}(?:\.\d{3}){2,}")


def words(listed: str) -> tuple[str, ...]:
    """Return the words of a list. An underscore stands for a space."""
    return tuple(word.replace("_", " ") for word in listed.split())


def any_of(choices: Iterable[str]) -> str:
    """Return a pattern for the longest of these words that fits."""
    return f"(?:{'|'.join(map(re.escape, sorted(choices, key=len, reverse=True)))})"


# How the particles, copulas and suffixes that can follow a Korean noun begin.
ENDINGS = words("""
    이 가 은 는 을 를 의 에 엔 으로 로 과 와 도 만 나 랑 라 며 면 야 요 예요 였 입 인 일 임 뿐 씩 쯤 째 간 께 경 여 치
    까지 부터 보다 밖에 마다 조차 처럼 짜리 어치 상당 정도 남짓 안 내 후 뒤 전 동안 중 하고
""")
# English words that can follow a number without being the thing counted.
FUNCTION_WORDS = frozenset(
    words("""
    a an the and or but so as at by for from in into on to with is was were are has had have will would we you it i
    that which when while if because after before this your our its us via versus vs plus minus less thus yes thanks
    perhaps unless across towards always regardless whereas instead please
    """)
)


class Spot(Struct):
    text: str
    """The whole text, in lower case."""
    cased: str
    start: int
    end: int
    digits: str
    before: str
    """The words just before the number, as far back as the previous figure."""
    after: str

    def figure(self, *readings: Reading, back: int = 0, on: int = 0) -> Figure:
        """Return a figure of the number, with so many characters before and after it."""
        return Figure(self.start - back, self.end + on, readings)


def value_of(digits: str) -> Decimal | None:
    """Return the value of `1,299.50` or `1.299,50`, and None when the separators make no sense."""
    if digits.isdigit() or _GROUPED_BY_COMMAS.fullmatch(digits):
        return Decimal(digits.replace(",", ""))
    if _GROUPED_BY_POINTS.fullmatch(digits):
        return Decimal(digits.replace(".", "").replace(",", "."))
    return None


def ends_word(text: str, at: int) -> bool:
    """Say whether a Korean noun can end here: `원` does in `원을`, and doesn't in `원래`."""
    return not is_hangul(text[at : at + 1]) or text.startswith(ENDINGS, at)


def last_words(text: str, at: int, count: int = 1) -> str:
    """Return the words that stand just before this place."""
    return " ".join(text[max(0, at - 30) : at].split()[-count:]).lstrip("(\"'")
