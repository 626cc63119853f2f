"""The columns that only an eval set has, read a row at a time."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import structs

from sendable.domain.errors import BadInputError, not_one_of
from sendable.domain.evals import Criteria, Entry, EvalCase, Use
from sendable.files.cases import language_reader
from sendable.files.cell_text import CellError, is_blank, read_id, read_text
from sendable.files.columns import same_meaning
from sendable.files.named_columns import one_of, true_or_false
from sendable.files.table import Cell, Table, bad_row, excerpt
from sendable.language.text import clean, fold, keyword
from sendable.language.translate import Lang, tr

LETTERS = tuple("ABCDEFGHIJ")
# The first of each is the default.
PLAIN_USES: tuple[Use, ...] = ("exact", "contains", "regex", "schema", "reference")
NOTICE_USES: tuple[Use, ...] = ("reference", "exact", "contains", "regex")

_OF_ANY_SET = {
    "split": "분할, 용도",
    "protected": "보호",
    "expected": "expected output, 기대값, 기대 출력, 정답",
    "grader": "채점, 채점 방식",
    "blind_answers": "",
    "contains": "포함",
    "not_contains": "금지",
    "regex": "정규식",
    "schema": "json schema",
    "min_length": "최소 길이",
    "max_length": "최대 길이",
}
_OF_QUESTIONS = {
    "id": "case, case id, 케이스",
    "input": "question, prompt, 입력, 질문, 문제",
    "lang": "language, 언어",
    "category": "subject, topic, 분류, 과목",
    "answer": "target, ideal, 답",
    "choices": "options, 보기",
    "human_accuracy": "",
    "draft": "output, 초안, 출력",
    "model": "모델",
} | dict.fromkeys(LETTERS, "")
NOTICE_COLUMNS = _OF_ANY_SET.keys()
_MEANINGS = {
    keyword(spelling): name
    for name, spellings in (_OF_ANY_SET | _OF_QUESTIONS).items()
    for spelling in (name, *filter(None, spellings.split(",")))
}
_SPLITS = {
    False: ["development", "dev", "train", "validation", "val", "개발", "개발용"],
    True: ["held_out", "held-out", "heldout", "holdout", "hold-out", "hold out", "test", "보류", "보류분"],
}
_read_split = one_of("split", _SPLITS).reader_for([])
_read_flag = true_or_false("protected").reader_for([])
_read_language = language_reader()


def meaning_of(header: str) -> str | None:
    return _MEANINGS.get(keyword(header))


def rows_of(table: Table) -> Iterator[Row]:
    places: dict[str, int] = {}
    for at, header in enumerate(table.headers):
        if (name := meaning_of(header)) and places.setdefault(name, at) != at:
            raise same_meaning(table, [table.headers[places[name]], header], name)
    return (Row(table, places, index) for index in range(len(table.rows)))


class Row:
    def __init__(self, table: Table, places: Mapping[str, int], index: int) -> None:
        self._table, self._places, self._cells = table, places, table.rows[index]
        self.number, self.origin = table.numbers[index], table.get_origin(index)

    def has(self, name: str) -> bool:
        return name in self._places

    def bad(self, name: str, problem: str) -> BadInputError:
        header = self._table.headers[self._places[name]] if self.has(name) else None
        return bad_row(self._table.path, self.number, problem, header, self.origin)

    def text(self, name: str) -> str:
        return self._read(name, read_text) or ""

    def key(self) -> str:
        return self._read("id", read_id) or ""

    def lang(self) -> Lang | None:
        found: Any = self._read("lang", _read_language)
        return found or None

    def texts(self, name: str) -> list[str]:
        """Return the items of a JSON list, or else the cell as one item."""
        text = self.text(name)
        try:
            return [clean(str(it)) for it in msgspec.json.decode(text, type=list[str | int | float])]
        except msgspec.DecodeError:
            return [text] if text else []

    def share(self, name: str) -> float | None:
        text = fold(self.text(name))
        if is_blank(text) or text == "nan":
            return None
        try:
            share = float(text.replace(",", ".").removesuffix("%")) / (100 if text.endswith("%") else 1)
        except ValueError:
            share = -1
        if not 0 <= share <= 1:
            raise self.bad(name, tr("“{value}” is not a share from 0 to 1.", value=excerpt(text)))
        return share

    def criteria(self) -> Criteria | None:
        lengths = self._length("min_length"), self._length("max_length")
        found = Criteria(
            self.texts("contains"), self.texts("not_contains"), self.text("regex"), self.text("schema"), *lengths
        )
        return None if found == Criteria() else found

    def graded(self, case: EvalCase, uses: tuple[Use, ...], column: str = "expected") -> EvalCase:
        """Return the case with what this row expects of it."""
        expected, grader = self.text(column), keyword(self.text("grader"))
        use = next((use for use in uses if use in grader), None) if grader else uses[0]
        if use is None or grader not in ("", use, f"{use}match", f"json{use}"):
            raise self.bad("grader", not_one_of(excerpt(self.text("grader")), uses))
        return structs.replace(
            case,
            expected=expected,
            use=use if expected else "reference",
            blind_answers=self.texts("blind_answers"),
            criteria=self.criteria(),
        )

    def entry(self, case: EvalCase) -> Entry:
        held, protected = self._read("split", _read_split), bool(self._read("protected", _read_flag))
        if held and protected:
            raise self.bad("protected", tr("A protected case is named when it breaks, so it can't be held out."))
        drafts = [(self.text("model"), self.text("draft"))] if self.text("draft") else []
        return Entry(case, held, protected, drafts, self.number, self.origin)

    def _length(self, name: str) -> int | None:
        text = self._read(name, read_id) or ""
        if not is_blank(text) and not text.replace(",", "").isdecimal():
            raise self.bad(name, tr("“{value}” is not a whole number of characters.", value=excerpt(text)))
        return None if is_blank(text) else int(text.replace(",", ""))

    def _read[Value](self, name: str, read: Callable[[Cell], Value]) -> Value | None:
        try:
            return read(self._cells[self._places[name]]) if name in self._places else None
        except CellError as error:
            raise self.bad(name, str(error)) from None
