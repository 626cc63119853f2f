"""The role that English words give a figure. Only filler may stand between the two."""

from sendable.checks.rubric.attachment import REACH, Attachment, Surroundings

_FILLER = ("filler", "modifier")
_FIGURES = ("AMOUNT", "DATE", "FIGURE")
_PREPOSITIONS = frozenset({"on", "of", "for", "from", "in", "between"})
# Before a date these tie it to the noun before them, and never to a verb further back.
_TO_THE_NOUN = frozenset({"from", "of", "dated"})
_POSSESSIVES = frozenset({"your", "our", "their"})


class EnglishSurroundings(Surroundings):
    def attachment(self) -> Attachment:
        if self._is_denied(self.at):
            return Attachment()
        noun, predicate = self._following()
        if noun is not None:
            # `Charged a $3 fee` makes it the fee, but in `final $3 payment` the first word decides.
            qualifier = self.is_amount and self.has(noun, "head") and self.role(self.at - 1)
            return self.attach([qualifier or self.role(noun)], predicate)
        return self.attach([self._before_amount()] if self.is_amount else self._before_date(), predicate)

    def _following(self) -> tuple[int | None, str | None]:
        """Return where the noun is that the figure qualifies, and the role after the next `is`."""
        noun, linked = None, False
        for index in self.on_from(self._past_the_whole()):
            if self.has(index, "not", "displaces") or (linked and noun and self.has(index, "part")):
                break
            if self.has(index, "symptom") and self.has(index, "verb"):
                break  # `$30 differs from ours` doesn't call it the difference.
            if not linked and (self.has(index, "is") or self.word(index) == "for") and self._is_embedded():
                break
            if role := self.role(index):
                if linked:
                    return noun, None if self.any_has(self.on_from(index, 3), "part") else role
                noun = index if noun is None or self._extends(noun, index) else noun
            elif self.has(index, "is"):
                linked = True
            elif not self.has(index, *_FILLER) or self._leads_away(index):
                break
        return noun, None

    def _past_the_whole(self) -> int:
        """In `$3 of your $30 order was cancelled`, reading goes on at `was`."""
        if self.is_amount and self.word(self.at + 1) == "of":
            for index in self.on_from(self.at + 1):
                if self.has(index, "is"):
                    return index
                if not self.has(index, "head", *_FILLER, *_FIGURES):
                    break
        return self.at + 1

    def _is_embedded(self) -> bool:
        """In `the gap on your $30 order is a fee`, what follows is said of the gap."""
        return any(self.word(index) in _PREPOSITIONS for index in self.back_from(self.at - 1, 3))

    def _extends(self, noun: int, index: int) -> bool:
        """In `payment processing fee` the last noun is the one that counts."""
        joined = all(self.has(between, "modifier") for between in range(noun + 1, index))
        return joined and self.has(noun, "head") and not self._is_verb(index)

    def _leads_away(self, index: int) -> bool:
        """`$3 was applied to your order` goes on to another thing, and `$3 in fees` doesn't."""
        if self.word(index) == "in":
            return not self.role(index + 1)
        return self.word(index) in ("of", "to", "at") and self.word(index - 1) != "worth"

    def _before_amount(self) -> str | None:
        for index in self._leftwards():
            if role := self.role(index):
                if self._is_denied(index) or self._only_measures(index):
                    return None
                # In `final payment` the first word gives the role.
                return (self.has(index, "head") and self.role(index - 1)) or role
            if self.has(index, "is") and self.word(index) != "as":
                return self._subject(index)
            if self.has(index, "part") or not (self.has(index, "is", *_FILLER) or self._introduces(index)):
                break
        return None

    def _introduces(self, index: int) -> bool:
        """Tell the links in `fee: $3`, `the fee, $3, is` and `a payment for $30`."""
        word = self.word(index)
        return index == self.at - 1 and (word in (":", "for") or word == "," == self.word(self.at + 1))

    def _only_measures(self, index: int) -> bool:
        """`A refund of your $30`, `cut your payment by $3` and `part of your order ($3)` name another thing."""
        if self.word(self.at - 1) in _POSSESSIVES:
            return self.word(self.at - 2) in _PREPOSITIONS
        return self.has(index, "head") and (
            self.word(self.at - 1) == "by" or self.any_has(self.back_from(index, 3), "part")
        )

    def _subject(self, verb: int) -> str | None:
        """Return the role of what the figure is said to be: the first in `the fee on your order is $3`."""
        while verb > self.clause.start and self.has(verb - 1, "is"):
            verb -= 1
        start = verb
        for index in self.back_from(verb, 2 * REACH):
            if self.has(index, "is"):
                break
            start = index
        for index in range(start, verb):
            if self.has(index, "displaces", "not", "because") or self.word(index) == "from":
                break
            if self.role(index):
                # `The cost of processing your payment` is no payment.
                if self.has(index, "head") and any(self.word(at) in _PREPOSITIONS for at in range(start, index)):
                    return self.role(index) if all(self.has(at, "filler") for at in range(start, index)) else None
                nouns = [at for at in range(index + 1, verb) if self.role(at) and self._extends(index, at)]
                return self.role(nouns[-1] if nouns else index)
        return None

    def _before_date(self) -> list[str | None]:
        """`On` ties a date to the verb: in `cancelled your order on May 3` it is the cancellation's."""
        link = self.word(self.at - 1)
        if link in _POSSESSIVES or link == "the":
            return []
        nouns: list[str | None] = []
        for index in self._leftwards():
            if role := self.role(index):
                if link in _TO_THE_NOUN or self._is_verb(index):
                    return [] if self._is_denied(index) else [role]
                nouns.append(role)
            elif not (self._may_precede_date(index) or (index == self.at - 1 and link in {"on", *_TO_THE_NOUN})):
                # In `updated your order on May 3` the date belongs to a verb that gives no role.
                if self._is_verb(index):
                    return []
                break
        return nouns or [self._after_opening_date()]

    def _after_opening_date(self) -> str | None:
        """Return the role of the verb in `On May 3, you paid`."""
        if self.word(self.at - 1) == "on" and self.at - self.clause.start <= 1 + self.has(self.clause.start, "pauses"):
            for index in range(self.at + 1, self.at + REACH):
                role = self.role(index)
                if role and self._is_verb(index):
                    return role
                if not (role or self.word(index) == "," or self._may_precede_date(index)):
                    break
        return None

    def _may_precede_date(self, index: int) -> bool:
        return self.has(index, "is", "part", "AMOUNT", "FIGURE", *_FILLER) or self.word(index) in (":", "for", "with")

    def _leftwards(self) -> range:
        """Return the positions before the figure. A label's colon ends a clause, so they go beyond it."""
        return range(self.at - 1, max(self.at - REACH, 0) - 1, -1)

    def _is_verb(self, index: int) -> bool:
        return self.word(index).endswith("ed") or self.has(index, "verb")

    def _is_denied(self, index: int) -> bool:
        return self.any_has(self.back_from(index, 3), "not")
