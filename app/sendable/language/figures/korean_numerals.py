"""Rewrites Korean numerals as digits, and leaves alone the words that only look like them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from sendable.language.figures.currencies import COUNTRIES, KOREAN_NAMES
from sendable.language.figures.money import NOT_CURRENCIES, names_currency
from sendable.language.figures.spot import NUMBER, any_of, ends_word, last_words, value_of, words
from sendable.language.plain import Edit, is_hangul, is_latin

_DIGITS = {syllable: value for value, syllable in enumerate("영일이삼사오육칠팔구")} | {"공": 0}
_SMALL = {"십": 10, "백": 100, "천": 1000}
_LARGE = {"만": 10**4, "억": 10**8, "조": 10**12}
_DIGIT, _MULTIPLIER = "".join(_DIGITS), "".join(_SMALL | _LARGE)
_TIME_UNITS = words("영업일 개월 주일 시간 년 월 일 주 시 분 초")
_UNIT = any_of((*KOREAN_NAMES, *_TIME_UNITS, "퍼센트", "프로", "%", "포인트"))

_COUNTRY = any_of(country for country in COUNTRIES if not country.isascii())

_START = re.compile(
    rf"(?<![\d,.])\d[\d,.]* ?[{_MULTIPLIER}]"
    rf"|[{_MULTIPLIER}](?= ?[\d{_DIGIT}{_MULTIPLIER}]| {_COUNTRY})"
    rf"|[{_DIGIT}{_MULTIPLIER}](?=[{_DIGIT}{_MULTIPLIER}~]| ?점 ?[{_DIGIT}]|여? ?{_UNIT})"
)
_PIECE = re.compile(rf" ?({NUMBER}|[{_DIGIT}{_MULTIPLIER}])")
_FRACTION = re.compile(rf" ?점 ?([{_DIGIT}]{{1,4}})")
_UNIT_AFTER = re.compile(rf"여?( ?)(?:{_COUNTRY} ?)?({_UNIT})")
_RANGE_AFTER = re.compile(rf"(?:~|에서 | 내지 )[{_DIGIT}십]+ ?(?:영업일|개월|일|주)")
_DIGIT_BY_DIGIT = re.compile(rf"[{_DIGIT}]{{3,}}(?:[ -][{_DIGIT}]{{3,4}}){{0,3}}")
_PREFIXES = words("금 일금 약 총 단 각")
_LEADING_UNITS = words("년 월 시 달러")
# What follows a length of time. Without one of these, `오일` is oil and `십분` is "fully".
_TIME_FOLLOWS = re.compile(
    r" ?(?:이내|안에|안으로|내에|내로|내 |간|동안|후|뒤|정도|가량|쯤|만에|째|[이가]? ?(?:걸|소요|지나))"
)
_UNMISTAKABLE = words("달러 센트 퍼센트 %")
_LOOKALIKES = words("만일 만년 만분 만시 만주 만월 일일 천일 백일 천주 천사 일동 이동 이불 오동")

_ONES = dict(zip(words("한 두 세 네 다섯 여섯 일곱 여덟 아홉"), range(1, 10), strict=True)) | {"석": 3, "넉": 4}
_TENS = dict(zip(words("열 스물 서른 마흔 쉰 예순 일흔 여든 아흔"), range(10, 100, 10), strict=True)) | {"스무": 20}
_EITHER = {"한두": "1~2", "두세": "2~3", "두어": "2~3", "서너": "3~4", "네댓": "4~5", "대여섯": "5~6"}
_COUNTERS = words("시간 영업일 주일 달 주 시 번 건 개 차례 명 장 회 곳")
_DAY_COUNTS = words("하루 이틀 사흘 나흘 닷새 엿새 이레 여드레 아흐레 열흘")
_SET_WORDS = {word: f"{days}일간" for days, word in enumerate(_DAY_COUNTS, 1)} | {
    "보름": "15일간",
    "열하루": "11일간",
    "열이틀": "12일간",
    "열나흘": "14일간",
    "스무날": "20일간",
    "하루 이틀": "1~2일간",
    "하루이틀": "1~2일간",
    "사나흘": "3~4일간",
    "이삼일": "2~3일간",
    "이삼 일": "2~3일간",
    "삼사일": "3~4일간",
    "삼사 일": "3~4일간",
    "사오일": "4~5일간",
    "사오 일": "4~5일간",
    "반나절": "0.5일간",
    "한나절": "0.5일간",
    "반년": "6개월",
    "반 시간": "30분",
    "유월": "6월",
    "시월": "10월",
}
_NATIVE = re.compile(
    rf"(?<![^\W년])(?:({any_of(_SET_WORDS)})"
    rf"|(?:({any_of(_EITHER)})|({any_of(_TENS)})(?: ?({any_of(_ONES)}))?|({any_of(_ONES)}))"
    rf"(?= ?({any_of(_COUNTERS)})))"
)
# `하루빨리`, `좋은 하루 보내세요` and `즐거운 한 주 되세요` measure nothing.
_WISH_FOLLOWS = re.compile(
    r"(?:도|를|가|의|에도)? ?(?:빨리|속히|바삐|하루|라도|종일|아침|보내|되[세시십길셨]|마무리|시작|잘 |\S+[게히] 보내)"
)
_WISH_PRECEDES = words("좋은 남은 밝은 운 한 찬 된 있는 나는 쁜 진 오늘 오늘도")
_PARTS_OF_DAY = words("오전 오후 아침 낮 저녁 밤 새벽")
_AFTER_HOUR = words("에 까지 부터 경 쯤 반 전 이후 정각 사이 ~")
_NOT_COUNTERS = words("시도 시일 달라 개인 건의 회의 주의")


class _Numeral(NamedTuple):
    value: Decimal
    end: int
    multipliers: int


def korean_numerals(text: str) -> list[Edit]:
    edits = list(_sino_korean(text))
    if native := [edit for found in _NATIVE.finditer(text) if (edit := _native(text, found))]:
        return sorted(edits + native, key=lambda edit: (edit[0], -edit[1]))
    return edits


def _sino_korean(text: str) -> Iterator[Edit]:
    at = 0
    while found := _START.search(text, at):
        start = found.start()
        edit = _sino_korean_at(text, start) if _starts_word(text, start) else None
        if edit:
            yield edit
        at = edit[1] if edit else found.end()


def _starts_word(text: str, start: int) -> bool:
    before = text[start - 1 : start]
    if text[start].isdigit():
        # In `ORD-58213만`, 만 is "only".
        return not (before in "-_" and text[start - 2 : start - 1].isalpha()) or start == 0
    if not is_hangul(before):
        return not (is_latin(before) or before in ")]}\"'%") or start == 0
    word = last_words(text, start)
    # Without spaces, a numeral may follow the unit of another: `유월십오일`.
    unit = next((unit for unit in _LEADING_UNITS if word.endswith(unit)), "")
    follows_a_unit = unit and word.removesuffix(unit)[-1:] in f"0123456789유시{_DIGIT}{_MULTIPLIER}"
    return word in _PREFIXES or bool(follows_a_unit)


def _sino_korean_at(text: str, start: int) -> Edit | None:
    if text[start] in "억조" or (text[start] in "영공" and text[start + 1] in _MULTIPLIER):
        return None  # No numeral starts this way, so 조사원 and 공백만 are words.
    spelled = not text[start].isdigit()
    if spelled and (run := _DIGIT_BY_DIGIT.match(text, start)) and len(run[0]) >= 4:
        end = run.end() - (len(run[0]) % 4 == 1 and run[0][-1] in "이일" and " " not in run[0])
        if ends_word(text, end) and not text.startswith("사이사이", start):
            return start, end, "".join(str(_DIGITS.get(syllable, "-")) for syllable in text[start:end])
    for numeral in reversed(list(_numerals_from(text, start))):
        if _is_meant(text, start, numeral) if spelled else _is_whole(text, numeral):
            return start, numeral.end, f"{numeral.value.normalize():f}"
    return None


def _numerals_from(text: str, at: int) -> Iterator[_Numeral]:
    """Yield each well-formed numeral that starts here, shortest first: 이, 이십, 이십일."""
    total = group = Decimal(0)
    pending: Decimal | None = None
    small, large, multipliers = 10**4, 10**16, 0
    while piece := _PIECE.match(text, at):
        token = piece[1]
        if piece[0][0] == " " and text[at - 1] in _DIGITS:
            return  # `이 만 원` is "this 10,000 won".
        if token in _SMALL and _SMALL[token] < small:
            small = _SMALL[token]
            group, pending = group + (pending or 1) * small, None
        elif token in _LARGE and _LARGE[token] < large:
            small, large = 10**4, _LARGE[token]
            total, group, pending = total + (group + (pending or 0) or 1) * large, Decimal(0), None
        elif token in _MULTIPLIER or pending is not None or (pending := _digit_value(token)) is None:
            return
        at, multipliers = piece.end(), multipliers + (pending is None)
        value = total + group + (pending or 0)
        yield _Numeral(value, at, multipliers)
        if fraction := _FRACTION.match(text, at):
            decimals = "".join(str(_DIGITS[syllable]) for syllable in fraction[1])
            yield _Numeral(value + Decimal(f"0.{decimals}"), fraction.end(), multipliers + 1)


def _digit_value(token: str) -> Decimal | None:
    return Decimal(_DIGITS[token]) if token in _DIGITS else value_of(token)


def _is_whole(text: str, numeral: _Numeral) -> bool:
    """Say whether a numeral that starts with digits ends here, and hasn't eaten into the next word (`3만 이상`)."""
    end = numeral.end
    if not numeral.multipliers:
        return False
    if names_currency(text, end) or text.startswith(("포인트", "점"), end):
        return True
    if text[end - 1] in _MULTIPLIER:
        return text[end - 2] != " " or not is_hangul(text[end : end + 1])
    return (
        text[end - 1].isdigit()
        and is_hangul(text[max(0, end - 8) : end].rstrip("0123456789,")[-1:])
        and ends_word(text, end)
    )


def _is_meant(text: str, start: int, numeral: _Numeral) -> bool:
    """Say whether these syllables are a number. Most of them are also words, so the unit decides."""
    spelling = text[start : numeral.end]
    unit = _UNIT_AFTER.match(text, numeral.end)
    if not unit or not _ends_unit(text, unit):
        is_long = numeral.multipliers >= 2 and len(spelling) >= 3 and spelling[-1] != "이"
        return ends_word(text, numeral.end) if is_long else bool(_RANGE_AFTER.match(text, numeral.end))
    spaced, name = bool(unit[1]), unit[2]
    if spelling.startswith("만 ") and name in _TIME_UNITS:
        return False  # `만 3일` is "three full days".
    if text[start : unit.end()] in _LOOKALIKES and not (name == "일" and last_words(text, start).endswith("월")):
        return False
    if name in _TIME_UNITS:
        return _is_time(text, start, numeral, unit)
    if numeral.multipliers:
        return True
    # One syllable and a unit usually spell a word (사원, 이유로, 사유로), and 이 alone is "this".
    if spelling == "이" and spaced:
        return name in ("퍼센트", "%", "센트")
    return name in _UNMISTAKABLE or (spaced and (len(name) > 1 or name == "원"))


def _ends_unit(text: str, unit: re.Match[str]) -> bool:
    end = unit.end()
    if unit[2] == "원":
        return not text.startswith(NOT_CURRENCIES, end - 1)
    runs_on = unit[2] in _LEADING_UNITS and text[end : end + 1] in _DIGIT + "십유시"
    return runs_on or ends_word(text, end) or text.startswith(("정", "자"), end)


def _is_time(text: str, start: int, numeral: _Numeral, unit: re.Match[str]) -> bool:
    spelling, spaced, name = text[start : numeral.end], bool(unit[1]), unit[2]
    before = last_words(text, start)
    if name in ("영업일", "개월", "주일") or (name == "일" and before.endswith(("월", "~", "기준"))):
        return True
    if name == "월":
        # 이월 is also "carried over", so it needs its day.
        has_day = re.match(rf" ?[\d{_DIGIT}십]+ ?일", text[unit.end() : unit.end() + 8])
        return numeral.value <= 12 and (spelling != "이" or bool(has_day))
    if spelling == "만":
        return False  # `만 하루` is "a full day".
    if name in ("시간", "시", "초"):
        return bool(numeral.multipliers) and (spaced or len(spelling) > 1)
    if len(spelling) > 1 or (name == "분" and before.endswith("시")):
        return True
    if _TIME_FOLLOWS.match(text, unit.end()):
        return spelling != "이" or name != "일" or not spaced
    # `이 일`, `오 분께` and `사 주는` are words.
    is_word = spelling in "이일" or name == "분" or (spelling, name) == ("사", "주")
    return (spaced and not is_word) or (spelling, name) == ("일", "년")


def _native(text: str, found: re.Match[str]) -> Edit | None:
    set_word, either, tens, ones_after_tens, ones, counter = found.groups()
    start, end = found.span()
    word_end = found.end(6) if counter else end
    if (set_word == "하루" or (ones, counter) == ("한", "주")) and _is_wish(text, start, word_end):
        return None
    has_day = set_word in ("유월", "시월") and text[end : end + 1] in _DIGIT + "십"
    if not (has_day or ends_word(text, word_end) or text.startswith(("반", "걸", "소요", "늦"), word_end)):
        return None
    if set_word:
        return start, end, _SET_WORDS[set_word]
    if text.startswith(_NOT_COUNTERS, found.start(6)) and counter != "건":
        return None
    if (ones, counter) == ("한", "시간") and _is_verb(text, start, word_end):
        return None
    if counter == "시" and not _is_hour(text, start, word_end):
        return None
    if text[end] != " " and ones in ("세", "네", "석") and counter not in ("시간", "달", "시", "번"):
        return None  # 세건, 네명 and 석장 may be names.
    return start, end, _EITHER.get(either) or str(_TENS.get(tens, 0) + _ONES.get(ones or ones_after_tens, 0))


def _is_wish(text: str, start: int, end: int) -> bool:
    if _WISH_FOLLOWS.match(text, end):
        return True
    return last_words(text, start).endswith(_WISH_PRECEDES) and not _TIME_FOLLOWS.match(text, end)


def _is_verb(text: str, start: int, end: int) -> bool:
    """Tell `결제를 한 시간` (when you paid) from one hour."""
    return last_words(text, start).endswith(("을", "를")) and not _TIME_FOLLOWS.match(text, end)


def _is_hour(text: str, start: int, end: int) -> bool:
    """Tell `두 시까지` from `알아 두시면` and `한시라도`."""
    return last_words(text, start) in _PARTS_OF_DAY or text[end : end + 4].lstrip().startswith(_AFTER_HOUR)
