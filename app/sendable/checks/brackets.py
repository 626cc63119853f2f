"""Tells a blank in brackets (`[고객명]`) from a heading, a button's name or an aside (`[결제 안내]`)."""

import re
from collections.abc import Iterator

from sendable.language.figures.spot import any_of, ends_word, last_words, words
from sendable.language.plain import Span, is_hangul

_PAIRS = ("[]", "<>", "()", "【】", "〔〕", "〈〉", "《》", "«»", "「」")
_BRACKETED = re.compile("|".join(rf"\{p[0]}\{p[0]}?[^\{p[0]}\{p[1]}\n]{{0,120}}\{p[1]}\{p[1]}?" for p in _PAIRS))
_WORD = re.compile(r"[a-z]+")

# Who writes, and to whom. These are blanks even on a line of their own, where a signature stands.
_PARTIES = words("""
    이름 성함 성명 서명 직함 직책 직급 소속 담당자 상담원 상담사 작성자 발신자 수신자 회사 상호 부서 브랜드 고객 명
    name firstname lastname surname signature title position role company agent customer recipient sender brand
    merchant store shop business representative client user
""")
# A sender's own name may end in one of these: `[Acme Store]`.
_FIRMS = words("company store shop")
# What a notice has to state.
_VALUES = words("""
    번호 액 수수료 가격 날짜 일자 일시 일 기간 기한 시간 시각 일수 사유 원인 이유 연락처 전화 메일 주소 링크 자리 수단
    숫자 값 코드 아이디 통화 월 연도 카드사 은행 상품 수량 비율
    number no num id date time day days month year amount sum total fee price difference currency reason cause phone
    email mail address link url digits code reference ref timeframe timeline frame period deadline duration hours
    method value product item contact eta window last balance bank website explanation x n
""")
# Values that also head a paragraph about themselves.
_TOPICS = words("원인 사유 이유 수수료 차액 연락처")
# These head a section as often as they stand for its content.
_SECTIONS = words("내용 정보 상태 설명 결과 information info details status description team department text")
_HEADINGS = words(
    "안내 공지 알림 공지사항 안내문 확인 변경 조회 문의 완료 요청 발신 notice update alert reminder summary"
)

_KOREAN_WRITE = any_of(words("입력 기입 기재 삽입 작성"))
_KOREAN_MUST = any_of(
    words("요망 필요 바람 바랍니다 란 할_것 예정 하세요 하십시오 하기 해_주세요 해주세요 해_주십시오")
)
_ENGLISH_WRITE = any_of(
    words("insert enter fill add put specify replace include mention state describe explain write type provide paste")
)
_TO_STAFF = any_of(words("agent rep staff writer editor support note"))
_TO_THE_WRITER = any_of(
    words("todo internal internal_note optional 내부_메모 작성_지침 작성_요령 상담원_메모 작성자_메모")
)
# Alternatives that the writer was to choose from: `[Mr./Ms.]`.
_CHOICE = re.compile(r"[^\d/|]{1,20}(?:(?:[/|]| or | 또는 )[^\d/|]{1,24})+")
# An instruction to the writer, in whatever brackets it stands.
_ORDER = (
    rf"{_KOREAN_WRITE}(?: ?(?:요망|필요|바람|할 것))?$|여기에|이곳에|넣(?:기|으세요|을 것)|채울 것|빈칸"
    r"|^(?:please )?(?:insert|fill in|specify)\b|goes here|placeholder|note to|to be (?:filled|added|inserted)"
    rf"|^{_ENGLISH_WRITE} (?!your).*\b(?:here|date|amount|name)$"
    rf"|^{_TO_STAFF} ?[:-] ?(?:please )?(?:{_ENGLISH_WRITE}|check|confirm|verify|delete|remove)\b|^{_TO_THE_WRITER} ?:"
    r"|before (?:sending|you send)|delete as |if applicable[,:]"
    r"|(?:발송|전송|보내기) ?전[에 ]|중 (?:하나를? )?선택$|택 ?[1일]$"
)
# In round brackets these would be meant for the customer.
_MILDER_ORDER = (
    rf"(?:{_KOREAN_WRITE}|추가|명시|교체|수정) ?{_KOREAN_MUST}?\.?$"
    r"|넣어|채[우워]|적(?:으세요|어)|쓰세요|써 ?주|^예시? ?[:)]|^미정$"
    rf"|^(?:please )?(?:{_ENGLISH_WRITE}|choose|select|confirm)\b|(?<!click )(?<!tap )\bhere$|^e\.g\.|to be confirmed"
)
_TAGS = any_of(words("b i u p a br hr em strong div span ul ol li notice h1 h2 h3"))
_MARKUP = rf"/.*|.*/|{_TAGS}(?: \w+=.*)?"
_CONTROL_FOLLOWS = words("버튼 메뉴 탭 화면 페이지 항목 란에 칸에 button menu tab page section field")
_CONTROL_PRECEDES = words("click tap press select choose open under")
_LEADS_TO_A_VALUE = words("on of by is was to for at within dear hi hello order in $ ₩")


def bracketed_blanks(text: str) -> Iterator[Span]:
    """Yield the spans of a plain text, without its addresses, that are blanks in brackets."""
    for found in _BRACKETED.finditer(text):
        start, end = found.span()
        inside = found[0].strip("".join(_PAIRS)).strip().lower()
        if found[0][0] == "(" and not found[0].startswith("(("):
            if _is_blank_aside(text, start, end, inside):
                yield start, end
        elif _is_blank(text, start, end, inside):
            yield start, end


def _is_blank(text: str, start: int, end: int, inside: str) -> bool:
    if not inside.strip("._-?* "):
        return not _starts_line(text, start)  # `[ ]` at the start of a line is a tick box.
    if "\0" in inside or text.startswith(("(\0", "(#"), end) or (text[start] == "<" and re.fullmatch(_MARKUP, inside)):
        return False
    if text[end : end + 10].lstrip().lower().startswith(_CONTROL_FOLLOWS):
        return False
    if re.search(_ORDER, inside) or re.search(_MILDER_ORDER, inside):
        return last_words(text, start).lower() not in _CONTROL_PRECEDES
    if re.search(r"\d\d|[:>]", inside) or (_ends_with(inside, _HEADINGS) and _starts_line(text, start)):
        return False
    if _CHOICE.fullmatch(inside) and not _starts_line(text, start) and not _is_control(text, start, end):
        return True
    if text[start] == text[start + 1] or ("_" in inside and inside.islower() and not text[start:end].isupper()):
        return True
    if _ends_with(inside, _PARTIES) and not inside.endswith("설명"):
        is_sender = _ends_with(inside, _FIRMS) and " " in inside and not inside.startswith(("your ", "our ", "the "))
        return not is_sender and not _labels_a_value(text, end)
    names_a_value = _ends_with(inside, _VALUES) or inside.endswith("#")
    if _starts_line(text, start) and not is_hangul(text[end : end + 1]):
        return _is_blank_at_line_start(text, end, inside, names_a_value)
    if names_a_value:
        return not _labels_a_value(text, end)
    if _is_control(text, start, end):
        return False
    # English names its buttons and products with capitals.
    is_description = inside.isascii() and text[start + 1].islower() and inside != "sic"
    return is_description or _ends_with(inside, _SECTIONS) or inside.endswith(("확인 필요", "확인 요망"))


def _is_control(text: str, start: int, end: int) -> bool:
    return last_words(text, start).lower() in _CONTROL_PRECEDES or text.startswith(("에서", "를 누", "을 누"), end)


def _is_blank_at_line_start(text: str, end: int, inside: str, names_a_value: bool) -> bool:
    """Here it is a heading, unless it heads nothing or the sentence runs on from it."""
    following = text[end : end + 40].lstrip(" ")
    if not following.strip():
        return names_a_value or _ends_with(inside, _SECTIONS) or inside.startswith("your ")
    if not names_a_value or _labels_a_value(text, end):
        return False
    if following[0] == "\n":
        return inside.startswith("your ") or _ends_with(inside, words("date phone email number 날짜 번호"))
    if inside.isascii():
        return not following[0].isupper()
    return not _ends_with(inside, _TOPICS) or following.startswith(("때문", "으로", "로 "))


def _is_blank_aside(text: str, start: int, end: int, inside: str) -> bool:
    """Round brackets mostly gloss the word before them. A blank stands where the sentence needs a word."""
    if re.search(_ORDER, inside):
        return True
    if len(inside) > 24 or any(map(str.isdigit, inside)) or (start and text[start - 1] not in " \n$₩"):
        return False
    if not inside:
        return end - start > 2
    if not _ends_with(inside, _PARTIES + _VALUES):
        return False
    before = last_words(text, start).lower()
    if inside.isascii():
        return not inside.startswith(("the ", "a ")) and (before in _LEADS_TO_A_VALUE or _starts_line(text, start))
    if text[end : end + 4].lstrip().startswith(("님", "고객님")):
        return True
    glosses_a_figure = any(map(str.isdigit, before)) and before.endswith(("원", "일", *"0123456789"))
    is_inflected = is_hangul(text[end : end + 1]) and (ends_word(text, end) or text[end] == "원")
    return is_inflected and len(inside) > 1 and not glosses_a_figure


def _ends_with(inside: str, nouns: tuple[str, ...]) -> bool:
    """Say whether the last word is one of these nouns. A Korean one may end a compound."""
    inside = re.sub(r" ?\(.*|[ \d#.]+$", "", inside) or inside
    if is_hangul(inside[-1]):
        return inside.endswith(nouns)
    english = _WORD.findall(inside)
    head = english[english.index("of") - 1] if "of" in english else "".join(english[-1:])
    return head in nouns


def _starts_line(text: str, start: int) -> bool:
    lead = text[max(0, start - 12) : start].rstrip(" -•*#■▶")
    return not lead or lead.endswith(("\n", "]", "】", "Subject:", "제목:"))


def _labels_a_value(text: str, end: int) -> bool:
    """Say whether this is `[결제 금액] 89,000원`, where the value is given."""
    following = text[end : end + 40].lstrip(" ")
    if following[:1] == ":":
        return True
    value = following.partition(" ")[0]
    return (
        any(map(str.isdigit, value))
        and not value.startswith((",", "."))
        and text[end] in " \n"
        and "\n" not in value[1:2]
    )
