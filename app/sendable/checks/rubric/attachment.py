"""Which role words govern which figure: what the English and the Korean rules share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from msgspec import Struct

from sendable.checks.rubric.clauses import Clause, Mood
from sendable.checks.rubric.lexicon import AMOUNT, DATE, Classes
from sendable.domain.rubric_rules import Role

# No role word is looked for further from its figure than this many words.
REACH = 9
_MARK_OF_KIND = {"money": AMOUNT, "date": DATE}


class Attachment(Struct, frozen=True):
    names: tuple[str, ...] = ()
    """The roles that name the figure: `a fee of $3`, `the $3 fee`, `결제하신 3,000원`."""
    predicate: str | None = None
    """The role that is said of it: `$3 was refunded`, `3,000원은 수수료입니다`."""
    asserted: bool = True


class RoleWords:
    def __init__(self, roles: Mapping[str, Role]) -> None:
        self._roles = [(name, _MARK_OF_KIND[role.kind], frozenset(role.words)) for name, role in roles.items()]
        self._known: dict[tuple[Classes, str], str | None] = {}

    def role(self, tag: Classes, mark: str) -> str | None:
        """Return the role that a word gives to a figure of this kind. Of several, the policy's first."""
        if (tag, mark) not in self._known:
            fitting = (name for name, kind, words in self._roles if kind == mark and not words.isdisjoint(tag))
            self._known[tag, mark] = next(fitting, None)
        return self._known[tag, mark]


class Surroundings(ABC):
    """The words around one amount or date. Beyond either end of the sentence there are only empty words."""

    def __init__(self, words: tuple[str, ...], tags: list[Classes], clause: Clause, at: int, roles: RoleWords) -> None:
        self._words, self._tags, self._roles = words, tags, roles
        self.clause = clause
        self.at = at
        self.mark = words[at]
        self.is_amount = self.mark == AMOUNT

    @abstractmethod
    def attachment(self) -> Attachment: ...

    def word(self, index: int) -> str:
        return self._words[index] if 0 <= index < len(self._words) else ""

    def has(self, index: int, *classes: str) -> bool:
        return 0 <= index < len(self._tags) and not self._tags[index].isdisjoint(classes)

    def any_has(self, indexes: Iterable[int], *classes: str) -> bool:
        return any(self.has(index, *classes) for index in indexes)

    def role(self, index: int) -> str | None:
        return self._roles.role(self._tags[index], self.mark) if 0 <= index < len(self._tags) else None

    def back_from(self, index: int, words: int = REACH) -> range:
        """Return the positions before this one, nearest first, as far as the start of the clause."""
        return range(index - 1, max(index - words, self.clause.start) - 1, -1)

    def on_from(self, index: int, words: int = REACH) -> range:
        """Return this position and those after it, as far as the end of the clause."""
        return range(index, min(index + words, self.clause.end))

    def attach(self, names: Iterable[str | None], predicate: str | None = None) -> Attachment:
        # `Is the $3 a refund?` says nothing of it.
        said = None if self.clause.mood == Mood.OPEN else predicate
        return Attachment(tuple(filter(None, names)), said, self.clause.mood == Mood.ASSERTED)
