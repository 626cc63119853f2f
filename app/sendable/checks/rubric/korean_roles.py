"""The role that Korean words give a figure. The particle after the figure says where to look."""

import re

from sendable.checks.rubric.attachment import Attachment, Surroundings

# These particles tie a figure to the next noun, and those to the next predicate.
_TO_NOUN = frozenset({"의", "짜리", "어치", "자", "자의", "만큼의", "상당의", "이라는"})
_AMOUNT_TO_PREDICATE = re.compile("(?:만|만큼|어치|가량|씩)?(?:[은는이가을를만도]|이나|까지)|만큼|가량|씩")
_DATE_TO_PREDICATE = re.compile("에는?|[자부]로|[은는이날]")
_SUBJECT_PARTICLES = ("은", "는", "이", "가")
# What follows a noun that is a verb (`취소하신`) or a predicate (`수수료입니다`).
_VERB = re.compile("[하한할함합해했되된될됨됩돼됐받드시신셨나난납났남]")
_COPULA = re.compile("(?:니다|이며|이고|[이예에]요|인데|이라|이지만|로|로서|이므로|이니|였.*|이었.*)$")
# The ending of another party to the verb (`기록과 차이가`), of another verb, and of what can't label a figure.
_RIVAL = re.compile("(?:[과와]는?|보다|달라)$")
_OTHER_VERB = re.compile("..(?:[된될한할던신]|[하되]는)$")
_NO_LABEL = re.compile("(?:[을를과와에로고며서어]|보다|에는)$")


class KoreanSurroundings(Surroundings):
    def attachment(self) -> Attachment:
        label = self._label()
        particle = self.word(self.at + 1) if self.at + 1 < self.clause.end else ""
        if not (_AMOUNT_TO_PREDICATE if self.is_amount else _DATE_TO_PREDICATE).fullmatch(particle):
            return self.attach([label, self._noun(self.at + 1 + (particle in _TO_NOUN))])
        if self.is_amount and (taken_as := self._taken_as()):
            return self.attach([taken_as])
        predicate = self._predicate(labelled=label is not None)
        if self.is_amount or predicate:
            return self.attach([label], predicate)
        return self.attach([label or self._topic()])

    def _label(self) -> str | None:
        """Return the role in `수수료 3,000원`, `결제하신 3,000원` or `취소 금액은 3,000원`."""
        for index in self.back_from(self.at):
            if _NO_LABEL.search(self.word(index)) and not self.has(index, "adverb"):
                break
            if role := self.role(index):
                # In `취소하신 4월 7일 주문` the date is the order's.
                if self.is_amount or self.any_has((index, index + 1), "date_word"):
                    return self._qualifier(index) or role
                break
            if not (self.has(index, "filler", "adverb", "date_word") or self.word(index) == ":"):
                break
        return None

    def _qualifier(self, label: int) -> str | None:
        """In `남은 결제 금액` and `취소된 결제 금액`, the first word gives the role."""
        if self.has(label, "head"):
            for index in self.back_from(label):
                if not self.has(index, "head"):
                    apart = _NO_LABEL.search(self.word(index)) or self.word(index).endswith(("는", "이", "가"))
                    return None if apart else self.role(index)
        return None

    def _taken_as(self) -> str | None:
        """Return the role in `수수료로 3,000원이 빠져나갔습니다`. In `취소로 3,000원만 청구됩니다` there is none."""
        if self.at > self.clause.start and self.word(self.at - 1).endswith("로"):
            return self.role(self.at - 1) if self.any_has(self.on_from(self.at + 2), "deducted") else None
        return None

    def _topic(self) -> str | None:
        """Return the role in `취소는 4월 7일에 처리되었습니다`, where the verb gives none."""
        is_topic = self.at > self.clause.start and self.word(self.at - 1).endswith(_SUBJECT_PARTICLES)
        return self.role(self.at - 1) if is_topic and self.has(self.at + 2, "filler") else None

    def _noun(self, start: int) -> str | None:
        """Return the role in `3,000원의 수수료` or `4월 7일 결제 건`."""
        for index in self.on_from(start):
            if self.role(index):
                head = self._last_of_compound(index)
                # In `3만 원 수수료 3,000원` the noun labels the next figure.
                if self.is_amount and (self._is_displaced(head) or self.word(head + 1) == self.mark):
                    return None
                return self.role(head)
            if not self.has(index, "filler", "modifier"):
                break
        return None

    def _last_of_compound(self, first: int) -> int:
        """In `결제 취소` and `주문 일부 취소` the last noun is the one that counts."""
        last = first
        for index in self.on_from(first + 1):
            # A longer word has a particle or an ending, which closes the compound.
            if len(self.word(index - 1)) > 2 or not (self.role(index) or self.has(index, "part")):
                break
            last = index if self.role(index) else last
        return last

    def _predicate(self, *, labelled: bool) -> str | None:
        """Return the role of the first verb or `…입니다` after the figure, whatever adverbs come between."""
        for index in self.on_from(self.at + 2):
            if self._ends_the_search(index, labelled=labelled):
                break
            role = self.role(index)
            if role and self._is_predicate(index) and not (self.is_amount and self._is_displaced(index)):
                return None if self.any_has(self.on_from(index, 4), "not") else role
        return None

    def _ends_the_search(self, index: int, *, labelled: bool) -> bool:
        word = self.word(index)
        if word == self.mark or _RIVAL.search(word):
            return True
        # `결제하신 3만 원은 부분 취소되었습니다` cancels only some of it.
        if self.is_amount and self.has(index, "part") and (labelled or word.startswith("일부")):
            return True
        if self.role(index):
            return False
        if self.is_amount:
            # `3,000원이 더 결제되었습니다` doesn't call it the payment.
            return self.has(index, "further", "displaces")
        return self.has(index, "displaces") or bool(_OTHER_VERB.search(word) and not self.has(index, "filler"))

    def _is_predicate(self, index: int) -> bool:
        if self.has(index + 1, "because"):
            return False
        if self.has(index, "verb") or _is_inflected(self.word(index)[1:]):
            return True
        # `취소 처리되었습니다`, `환불 금액입니다`
        helper = index + 1 < self.clause.end and self.has(index + 1, "filler", "date_word") and not self.role(index + 1)
        return helper and _is_inflected(self.word(index + 1))

    def _is_displaced(self, index: int) -> bool:
        """`…은 수수료를 뺀 금액` and `…은 취소된 뒤의 금액` are no fee and no cancellation."""
        return index > self.at + 2 and self.any_has((index + 1, index + 2), "displaces")


def _is_inflected(letters: str) -> bool:
    return bool(_VERB.search(letters) or _COPULA.search(letters))
