"""Working out what each column of a file of cases means."""

import re
from itertools import islice

from sendable.domain.errors import BadInputError
from sendable.domain.facts import is_note
from sendable.domain.policy import Policy
from sendable.files.table import Table
from sendable.language.text import keyword
from sendable.language.translate import tr

# A column means a policy's field, one of `_NAMES`, or one of these two.
OTHER_FACT = "(fact)"
LEFT_OUT = "(skip)"

_NAMES = {
    "id": "case id, case, case no, case number, 케이스, 케이스 ID, 케이스 번호, 건 ID, 건 번호, 사례 ID, 사례 번호, "
    "관리 번호, 접수 번호, 식별자, 아이디",
    "source": "shop, store, 출처, 상점, 상점명, 가맹점, 쇼핑몰",
    "lang": "language, locale, 언어",
    "cause": "reason, 원인, 사유",
    "currency": "currency code, 통화, 화폐, 통화 코드",
    "draft": "초안, notice, response, output, reply, answer, message, 안내문, 답변, AI 답변, 안내 문구",
    "model": "model name, draft model, 모델, 모델명, 초안 모델",
    # Never facts. After the first line come this app's own exports, whose texts would give a draft away.
    LEFT_OUT: "tags, split, expected, label, 태그, 정답, 라벨, "
    "blind answer, approved text, findings, final findings, findings on the approved text, waivers, review note, "
    "블라인드 답변, 승인된 안내문, 점검 결과, 승인된 안내문의 점검 결과, 예외 처리, 검토 메모",
}
_NUMBERING = {"no", "번호", "순번", "연번", "index", "row"}
_DRAFT_WORDS = (
    *("notice", "response", "reply", "answer", "output", "completion", "generated", "message"),
    *("안내", "응답", "답변", "문구", "메시지", "생성"),
)
_TO_A_CUSTOMER = re.compile(r"고객님|안녕하세요|^(?:Dear|Hello|Hi)\b")
_ENOUGH_SENTENCES = 50
_UNIT = re.compile(r"[(\[]([^)\]]*)[)\]]\s*$")
_CLOSE_ENOUGH = 90


def header_unit(header: str) -> str:
    """Return what a header has in brackets at its end: the 원 of `금액(원)`."""
    unit = _UNIT.search(header)
    return unit[1] if unit else ""


def meanings(policy: Policy) -> dict[str, str]:
    """Return all that a column can mean, with its name in the user's language."""
    return {
        "id": tr("Case id"),
        **{name: str(field.label) for name, field in policy.fields.items()},
        "cause": tr("Cause"),
        "currency": tr("Currency"),
        "lang": tr("Language"),
        "source": tr("Source"),
        "draft": tr("Draft"),
        "model": tr("Model"),
        OTHER_FACT: tr("Another fact"),
        LEFT_OUT: tr("Leave out"),
    }


def same_meaning(table: Table, headers: list[str], meaning: str) -> BadInputError:
    return BadInputError(
        tr(
            "{file}: the columns “{first}” and “{second}” both mean “{meaning}”. Leave one out.",
            file=table.path.name,
            first=headers[0],
            second=headers[1],
            meaning=meaning,
        )
    )


class ColumnGuesser:
    def __init__(self, policy: Policy) -> None:
        own = [(name, name) for name in (*_NAMES, *policy.fields) if name != LEFT_OUT]
        others = [(spelling, name) for name, spellings in _NAMES.items() for spelling in spellings.split(",")] + [
            (spelling, name)
            for name, field in policy.fields.items()
            for spelling in (field.label.ko, field.label.en, *field.headers)
        ]
        others += [(spelling, "cause") for spelling in policy.cause_headers]
        # When two columns mean the same, the one whose spelling ranks first has it.
        self._known: dict[str, tuple[int, str]] = {}
        for rank, (spelling, name) in enumerate(own + others):
            self._known.setdefault(keyword(spelling), (rank, name))

    def is_header(self, text: str) -> bool:
        return self._exact(text) is not None

    def guess(self, table: Table) -> list[str]:
        ranked = [self._exact(header) or self._close(header) for header in table.headers]
        guesses = []
        for column, found in enumerate(ranked):
            outranked = found and any(other and other[1] == found[1] and other < found for other in ranked)
            if found and (not outranked or found[1] == LEFT_OUT):
                guesses.append(found[1])
            else:
                guesses.append(self._from_values(table, column))
        for column, header in enumerate(table.headers):
            # Row numbers start again in tomorrow's file. As ids they would overwrite today's cases.
            if keyword(header) in _NUMBERING or header.startswith("#"):
                if _counts_rows(table, column):
                    guesses[column] = LEFT_OUT
                elif "id" not in guesses and keyword(header) in _NUMBERING:
                    guesses[column] = "id"
        return guesses

    def _exact(self, header: str) -> tuple[int, str] | None:
        known = self._known
        if found := known.get(keyword(header)) or known.get(keyword(_UNIT.sub("", header))):
            return found
        # The parts of a nested `label` or `expected` are no facts either.
        parent = known.get(keyword(header.partition(".")[0]))
        return parent if parent and parent[1] == LEFT_OUT else None

    def _close(self, header: str) -> tuple[int, str] | None:
        """Match a name with a typo in it."""
        from rapidfuzz import fuzz, process

        match = process.extractOne(keyword(header), list(self._known), scorer=fuzz.ratio, score_cutoff=_CLOSE_ENOUGH)
        return (len(self._known) * 2, self._known[match[0]][1]) if match else None

    def _from_values(self, table: Table, column: int) -> str:
        """Tell a draft under an unknown name from a fact. As a fact, it would show before the blind answer."""
        header = table.headers[column]
        cells = (row[column] for row in table.rows)
        sentences = list(islice((it for it in cells if isinstance(it, str) and _is_sentence(it)), _ENOUGH_SENTENCES))
        if any(word in keyword(header) for word in ("draft", "초안")):
            # Whatever else is about a draft, such as its score, is no fact of the case either.
            return "draft" if sentences else LEFT_OUT
        if not sentences or is_note(header):
            return OTHER_FACT
        named_so = any(word in keyword(header) for word in _DRAFT_WORDS)
        return "draft" if named_so or any(map(_TO_A_CUSTOMER.search, sentences)) else OTHER_FACT


def _is_sentence(text: str) -> bool:
    return text.count(" ") > 2 and (len(text) > 24 or text.endswith((".", "!", "?", "다", "요")))


def _counts_rows(table: Table, column: int) -> bool:
    numbers = [int(text) for row in table.rows if (text := str(row[column])[:20].removesuffix(".0")).isdecimal()]
    return bool(numbers) and numbers[0] <= 1 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))
