"""Which of the policy's claims a clause makes."""

from collections import defaultdict
from collections.abc import Mapping

from sendable.checks.rubric.clauses import Clause
from sendable.checks.rubric.lexicon import Classes
from sendable.domain.facts import Facts
from sendable.domain.rubric_rules import Claim, Ingredient, ingredients


class Recipes:
    def __init__(self, recipes: Mapping[str, list[str]]) -> None:
        # A recipe is filed under the classes of its first ingredient, so a clause tries only a few.
        self._by_class: dict[str, list[tuple[str, list[Ingredient]]]] = defaultdict(list)
        for name, ways in recipes.items():
            for steps in filter(None, map(ingredients, ways)):
                for word_class in steps[0].classes:
                    self._by_class[word_class].append((name, steps if steps[0].scope else steps[1:]))
        self._first_classes = frozenset(self._by_class)

    def made_by(self, clause: Clause, sentence: Classes) -> set[str]:
        made: set[str] = set()
        scopes = {"": clause.classes, "!": clause.affirmed, "@": sentence}
        for word_class in clause.classes & self._first_classes:
            for name, steps in self._by_class[word_class]:
                for wanted, scope, classes in steps:
                    if classes.isdisjoint(scopes[scope]) is wanted:
                        break
                else:
                    made.add(name)
        return made


def is_true_of(claim: Claim, cause: str, facts: Facts) -> bool:
    return cause in claim.causes or any(name in facts.by_name for name in claim.facts)
