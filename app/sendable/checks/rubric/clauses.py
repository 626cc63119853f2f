"""Splitting a sentence into clauses, and deciding how surely each is said.

English puts its conjunctions, hedges and negations before what they govern, and Korean puts them after.
"""

from enum import IntEnum
from itertools import pairwise

from msgspec import Struct

from sendable.checks.rubric.lexicon import NO_CLASSES, Classes
from sendable.language.translate import Lang

_BOUNDARIES = frozenset({"joins", "pauses", "contrast", "condition", "whether"})
_HARD_STOPS = frozenset(";—–]")
_PUNCTUATION = _HARD_STOPS | {",", ":"}
_SHORTEST_CLAUSE = 3
_DOUBTS = frozenset({"not", "hedge", "condition", "whether", "undecided"})
_TIMED = frozenset({"future", "done"})
# How many words a negation reaches: over `can't yet say`, `not because of a fee` and `단정할 수는 없`.
_REACH = 4


class Mood(IntEnum):
    ASSERTED = 0
    CONDITIONAL = 1
    """True if something else is: the second half of `if you overpaid, we will refund it`."""
    HEDGED = 2
    OPEN = 3
    """Asked, supposed or disclaimed."""


class Clause(Struct):
    start: int
    end: int
    """The span, in words of the sentence."""
    classes: Classes
    affirmed: Classes
    """The classes of the words that no negation denies."""
    mood: Mood = Mood.ASSERTED


def clauses_of(words: tuple[str, ...], tags: list[Classes], lang: Lang) -> list[Clause]:
    cuts = _korean_cuts(words, tags) if lang == "ko" else _english_cuts(words, tags)
    clauses = []
    for start, end in pairwise([0, *cuts, len(words)]):
        if start < end:
            classes = NO_CLASSES.union(*tags[start:end])
            if not classes.isdisjoint(_TIMED):
                classes = _timed(classes, tags[start:end], lang)
            clause = Clause(start, end, classes, classes)
            if not classes.isdisjoint(_DOUBTS):
                _weigh(clause, tags[start:end], lang)
            clauses.append(clause)
    if words[-1] == "?":
        _ask(clauses)
    if len(clauses) > 1 and any(clause.mood for clause in clauses):
        (_spread_backward if lang == "ko" else _spread_forward)(clauses, words, tags)
        _apply_conditions(clauses, tags, lang)
    return clauses


def _korean_cuts(words: tuple[str, ...], tags: list[Classes]) -> list[int]:
    """A comma ends nothing: Korean lists nouns with it, and ends a clause with a verb ending."""
    return [at + 1 for at, tag in enumerate(tags) if not _BOUNDARIES.isdisjoint(tag) or words[at] in _HARD_STOPS]


def _english_cuts(words: tuple[str, ...], tags: list[Classes]) -> list[int]:
    marked = [at for at, tag in enumerate(tags) if not _BOUNDARIES.isdisjoint(tag) or words[at] in _PUNCTUATION]
    return [at for at in marked if at and _begins_a_clause(words, tags, at)]


def _begins_a_clause(words: tuple[str, ...], tags: list[Classes], at: int) -> bool:
    if words[at] == ",":
        # The comma of `, but` makes no cut of its own, and a negation carries over `, or`.
        return not any("or" in tag or not _BOUNDARIES.isdisjoint(tag) for tag in tags[at + 1 : at + 2])
    if words[at] == ":":
        # `Extra charges: none` is one statement.
        return len(words) - at > _SHORTEST_CLAUSE
    # There is no cut inside `even if`, nor in `not because`.
    before, tag = tags[at - 1], tags[at]
    return _BOUNDARIES.isdisjoint(before & tag) and not ("not" in before and "because" in tag)


def _timed(classes: Classes, tags: list[Classes], lang: Lang) -> Classes:
    """Return the clause's classes with its tense settled."""
    if "done" in classes:
        # `추가로 청구된 돈` is past, and `결제된 주문에 추가 청구` is not.
        last_further = max((at for at, tag in enumerate(tags) if "further" in tag), default=-1)
        if any("done" in tag for tag in tags[max(last_further, 0) :]):
            classes |= {"past"}
    if lang == "ko" and "past" in tags[-1] and "future" not in tags[-1]:
        return classes - {"future"}
    if "contact" in classes and "future" in classes:
        for at in (at for at, tag in enumerate(tags) if "contact" in tag):
            verb = tags[at : at + 3] if lang == "ko" else tags[max(at - 3, 0) : at + 1]
            if any("future" in tag for tag in verb):
                return classes | {"DEFERRED"}
    return classes


def _weigh(clause: Clause, tags: list[Classes], lang: Lang) -> None:
    if "not" in clause.classes:
        denied = _denied_in_korean(tags) if lang == "ko" else _denied_in_english(tags)
        clause.affirmed = NO_CLASSES.union(*[tag for at, tag in enumerate(tags) if at not in denied])
        if any("know" in tags[at] or "vouch" in tags[at] for at in denied):
            clause.classes |= {"UNSURE"}
        if any("vouch" in tags[at] for at in denied):
            clause.mood = Mood.OPEN
            return
    if "whether" in clause.classes or "undecided" in clause.classes or _is_premise(clause):
        clause.mood = Mood.OPEN
    elif "hedge" in clause.classes:
        clause.mood = Mood.HEDGED


def _denied_in_english(tags: list[Classes]) -> set[int]:
    """Return the positions of the words that a negation bears on directly."""
    if "not" in tags[-1]:
        return set(range(len(tags)))  # `Was it cancelled? No.`
    denied: set[int] = set()
    reach = 0
    for at, tag in enumerate(tags):
        # `Not due to a fee` denies the link, and `isn't showing due to a delay` doesn't.
        if "because" in tag and tags[at - 1].isdisjoint(("not", "is", "filler", "because")):
            reach = 0
        if reach:
            denied.add(at)
            reach -= 1
        if "not" in tag or ("or" in tag and denied):
            reach = _REACH
    return denied


def _denied_in_korean(tags: list[Classes]) -> set[int]:
    denied: set[int] = set()
    for at, tag in enumerate(tags):
        if "not" in tag:
            # `취소가 아니라` denies the cancellation, and `취소가 반영되지 않아` only its showing.
            reach = 2 * _REACH if "is_not" in tag else _REACH - 1 if "able" in tags[at - 1] else 1
            denied.update(range(max(at - reach, 0), min(at + 1 + ("not_next" in tag), len(tags))))
    return denied


def _is_premise(clause: Clause) -> bool:
    return "condition" in clause.classes


def _ask(clauses: list[Clause]) -> None:
    """A question mark reaches back as far as the last `but`."""
    clauses[-1].mood = Mood.OPEN
    for clause, following in reversed(list(pairwise(clauses))):
        if "contrast" in clause.classes or "contrast" in following.classes:
            break
        clause.mood = Mood.OPEN


def _spread_forward(clauses: list[Clause], words: tuple[str, ...], tags: list[Classes]) -> None:
    """`It may be a fee, a coupon or a delay` doubts all three. A `but` or a new subject ends the doubt."""
    for before, clause in pairwise(clauses):
        opener = tags[clause.start]
        if "contrast" in opener or words[clause.start] in _HARD_STOPS:
            continue
        new_subject = any("subject" in tag for tag in tags[clause.start : clause.start + 2])
        if "joins" in opener or not (new_subject or _is_premise(before)):
            clause.mood = max(clause.mood, before.mood)


def _spread_backward(clauses: list[Clause], words: tuple[str, ...], tags: list[Classes]) -> None:
    """`수수료가 빠져서 생긴 것인지` doubts the fee too."""
    for clause, following in reversed(list(pairwise(clauses))):
        if "joins" in tags[clause.end - 1] and "reason" not in following.classes:
            clause.mood = max(clause.mood, following.mood)


def _apply_conditions(clauses: list[Clause], tags: list[Classes], lang: Lang) -> None:
    """A condition governs its stretch of the sentence, unless it is a courtesy (`if you have questions`)."""
    stretches: list[list[Clause]] = [[]]
    for clause in clauses:
        if "contrast" in tags[clause.start - 1 if lang == "ko" else clause.start]:
            stretches.append([])
        stretches[-1].append(clause)
    for stretch in stretches:
        premises = (at for at, clause in enumerate(stretch) if _is_premise(clause) and "courtesy" not in clause.classes)
        if (first := next(premises, None)) is not None:
            # English may put the condition last: `we will refund it if you overpaid`.
            trailing = lang == "en" and first > 0 and "inquiry" not in stretch[first - 1].classes
            for clause in stretch[first - trailing :]:
                clause.mood = max(clause.mood, Mood.CONDITIONAL)
