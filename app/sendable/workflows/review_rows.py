"""A finished review as a row of an export."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

import msgspec

from sendable.domain.facts import derive_amounts, is_personal
from sendable.domain.masking import MASK, mask
from sendable.domain.policy import CONTEXT, Kind, Policy
from sendable.domain.records import Span
from sendable.files.write_table import Column, ColumnKind
from sendable.language.translate import tr
from sendable.store import cases
from sendable.store.codec import values_from
from sendable.store.finished import FinishedReview
from sendable.workflows import door
from sendable.workflows.desk import Desk
from sendable.workflows.door import exports
from sendable.workflows.review_columns import case_columns, review_columns
from sendable.workflows.wording import check_names, outcome_names


class _Findings(msgspec.Struct, gc=False):
    findings: list[Span]


_COLUMN_KINDS: dict[Kind, ColumnKind] = {"identifier": "id", "phone": "id", "money": "money", "date": "date"}
_PIECE = 250
_FLAGS = {None: None, 0: False, 1: True}
_decode_findings = msgspec.json.Decoder(_Findings).decode
# No stored text holds this character, so a row's texts can be masked in one pass.
_BETWEEN_TEXTS = "\0"


class Wanted(NamedTuple):
    personal: bool
    in_words: bool
    numbers: list[int] | None = None
    """A report's reviews. None is all that this person may export."""


class Piece(NamedTuple):
    columns: list[Column]
    total: int
    rows: list[list[Any]]
    findings: bytes
    """Their rows as MessagePack, since all of them wait in memory until the reviews are written."""


def review_pieces(desk: Desk, wanted: Wanted) -> Iterator[Piece]:
    """Yield the rows in at least one piece. For a lead it is an exposure."""
    if wanted.numbers is None:
        total, reviews = door.finished_reviews(desk, "export" if desk.person.is_lead else None)
    else:
        total, reviews = len(wanted.numbers), exports.listed_reviews(desk, wanted.numbers)
    layout = _Layout(desk.policy, cases.fact_names(desk.workspace), wanted.personal, wanted.in_words)
    while True:
        layout.found = []
        rows = [layout.row(review) for review in islice(reviews, _PIECE)]
        yield Piece(layout.columns, total, rows, msgspec.msgpack.encode(layout.found))
        if len(rows) < _PIECE:
            return


class _Layout:
    """The export's columns, and a review's row under them. A workbook is for people, so it has words for codes."""

    def __init__(self, policy: Policy, stored_names: list[str], personal: bool, in_words: bool) -> None:
        self._policy = policy
        self._names = [name for name, field in policy.fields.items() if name in stored_names or field.derived]
        self._names += [name for name in stored_names if name not in policy.fields and name not in CONTEXT]
        kinds: dict[str, Kind] = {n: policy.fields[n].kind if n in policy.fields else "text" for n in self._names}
        self._masking = not personal
        self._personal = {name: kinds[name] for name in self._names if is_personal(name, policy)}
        self._public_phones = [name for name, kind in kinds.items() if kind == "phone" and name not in self._personal]
        self._free_text = [name for name, kind in kinds.items() if kind in ("text", "note")]
        self._outcomes = outcome_names() if in_words else {}
        self._checks = check_names() if in_words else {}
        self._causes = {name: str(cause.label) for name, cause in policy.causes.items() if in_words}
        self._tags = {name: str(label) for name, label in policy.tags.items() if in_words}
        first = case_columns()
        taken = {column.key for column in (*first, *review_columns())}
        facts = [
            Column(
                f"fact_{name}" if name in taken else name,
                policy.label_of(name),
                _COLUMN_KINDS.get(kind, "text"),
                tr("A personal value of the case.") if name in self._personal else tr("A fact of the case."),
            )
            for name, kind in kinds.items()
        ]
        self.columns = [*first, *facts, *review_columns()]
        self._levels = {"discard": tr("Discards a draft"), "block": tr("Blocks approval"), "warn": tr("Advice")}
        self._places = tr("Draft"), tr("Approved text")
        self._in_words = in_words
        self.found: list[list[Any]] = []

    def row(self, review: FinishedReview) -> list[Any]:
        values = values_from(review.open_values, review.private_values)
        values |= derive_amounts(values, self._policy)
        in_draft, in_final = _spans(review.draft_verdict), _spans(review.final_verdict)
        waivers = "" if review.waivers == "[]" else self._waivers(review.waivers, review.approved_text)
        texts = [review.blind_answer, review.draft, review.approved_text, review.note, waivers]
        for spans, text in ((in_draft, review.draft), (in_final, review.approved_text)):
            for span in spans:
                texts.append(text[span.start : span.end])
        if self._masking:
            texts = self._masked(texts, values)
        blind_answer, draft, approved_text, note, waivers, *quotes = texts
        tags = review.tags and ", ".join(self._tags.get(tag, tag) for tag in msgspec.json.decode(review.tags))
        return [
            review.key,
            review.source or None,
            values["lang"],
            self._causes.get(values["cause"], values["cause"]),
            values["currency"],
            *map(values.get, self._names),
            blind_answer or None,
            draft or None,
            approved_text or None,
            note or None,
            self._findings(review, self._places[0], in_draft, quotes) if in_draft else None,
            self._findings(review, self._places[1], in_final, quotes[len(in_draft) :]) if in_final else None,
            waivers or None,
            self._outcomes.get(review.outcome, review.outcome),
            review.approved_as and self._outcomes.get(review.approved_as, review.approved_as),
            review.edit_rate,
            review.blind_distance,
            review.model or None,
            _FLAGS[review.discarded],
            tags,
            _FLAGS[review.unsupported_claim],
            review.reviewer,
            _FLAGS[review.blind],
            _FLAGS[review.stale],
            _FLAGS[review.cause_stood],
            review.answered_at,
            review.finished_at,
            review.sent_at,
            review.blind_seconds,
            review.edit_seconds,
            review.pasted_share,
            review.seen_of_cause,
            review.policy_version,
            review.guideline_version,
        ]

    def _masked(self, texts: list[str], values: dict[str, str]) -> list[str]:
        """Return the texts masked, and mask the facts in place."""
        personal = [(kind, values[name]) for name, kind in self._personal.items() if name in values]
        public = [values[name] for name in self._public_phones if name in values]
        free = [name for name in self._free_text if name in values]
        joined = _BETWEEN_TEXTS.join([*texts, *[values[name] for name in free]])
        masked = mask(joined, personal, public).split(_BETWEEN_TEXTS)
        values.update(zip(free, masked[len(texts) :], strict=True))
        values.update((name, MASK) for name in self._personal if name in values)
        return masked[: len(texts)]

    def _findings(self, review: FinishedReview, place: str, spans: Sequence[Span], quotes: list[str]) -> str:
        lines = []
        for span, words in zip(spans, quotes, strict=False):
            lines.append(self._quote(span.check, words))
            if self._in_words:
                what = (place, self._checks.get(span.check, span.check), self._levels[span.level], words or None)
                self.found.append([review.key, review.reviewer, review.model or None, *what])
        return "\n".join(lines)

    def _waivers(self, waivers: str, text: str) -> str:
        waived = msgspec.json.decode(waivers)
        return "\n".join(f"{self._quote(check, text[start:end])} — {reason}" for check, start, end, reason in waived)

    def _quote(self, check: str, words: str) -> str:
        name = self._checks.get(check, check)
        return f"{name}: {words}" if words else name


def _spans(verdict: str | None) -> Sequence[Span]:
    return _decode_findings(verdict).findings if verdict else ()
