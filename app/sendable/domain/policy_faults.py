"""What can be wrong with a policy whose every value is of the right type."""

import re
from collections.abc import Collection, Iterable, Iterator
from string import Template
from typing import NamedTuple

from sendable.domain.errors import not_one_of
from sendable.domain.policy import Policy
from sendable.domain.rubric_rules import BUILT_IN_CLASSES, ingredients
from sendable.language.translate import LANGUAGE_NAMES, tr

PLACEHOLDER = re.compile(r"\{\{(\w+)\}\}")
_PROMPT_SLOTS = {
    "template": ("situation", "rule", "facts", "shortest", "longest", "plain_words", "good_example", "bad_example"),
    "larger": ("larger", "smaller"),
    "plain_words": ("words",),
}


class Fault(NamedTuple):
    key: str
    problem: str


def first_fault(policy: Policy) -> Fault | None:
    return next(_faults(policy), None)


def _faults(policy: Policy) -> Iterator[Fault]:
    amounts = [name for name, field in policy.fields.items() if field.kind == "money"]
    yield from unknown("default_cause", [policy.default_cause], policy.causes)
    for name, field in policy.fields.items():
        if derived := field.derived:
            yield from unknown(f"fields.{name}.derived", filter(None, [*derived.of, derived.less]), amounts)
    for name, cause in policy.causes.items():
        yield from unknown(f"causes.{name}.key_figures", cause.key_figures, policy.fields)
        yield from unknown(f"causes.{name}.omitted_fields", cause.omitted_fields, policy.fields)
        yield from unknown(f"causes.{name}.forbidden_claims", cause.forbidden_claims, policy.rubric.claims)
    for name, fact in policy.house.items():
        if not (fact.value.ko.strip() and fact.value.en.strip()):
            yield Fault(f"house.{name}.value", tr("Give it in both languages."))
    for number, example in enumerate(policy.examples):
        yield from unknown(f"examples.{number}.cause", [example.cause], policy.causes)
        yield from unknown(
            f"examples.{number}.text", PLACEHOLDER.findall(example.text.ko + example.text.en), policy.sayable
        )
    for lang in LANGUAGE_NAMES:
        template = policy.templates.get(lang)
        for name in policy.causes:
            if not (template and template.causes.get(name)):
                yield Fault(f"templates.{lang}.causes.{name}", tr("Every cause needs a template in both languages."))
        if template:
            parts = [template.opening, *template.causes.values(), template.closing]
            wording = " ".join(way for part in parts for sentence in part for way in sentence)
            yield from unknown(f"templates.{lang}", PLACEHOLDER.findall(wording), policy.sayable)
    for piece, slots in _PROMPT_SLOTS.items():
        for lang in LANGUAGE_NAMES:
            used = Template(getattr(policy.prompt, piece).of(lang)).get_identifiers()
            yield from unknown(f"prompt.{piece}.{lang}", used, slots)
    if not 0 <= policy.rubric.min_length <= policy.rubric.max_length:
        yield Fault("rubric.min_length", tr("The shortest length must be between 0 and the longest."))
    yield from _rubric_faults(policy)


def _rubric_faults(policy: Policy) -> Iterator[Fault]:
    rules = policy.rubric
    classes = dict.fromkeys([*rules.words, *BUILT_IN_CLASSES])
    yield from unknown("rubric.named_by", rules.named_by, policy.fields)
    for name, role in rules.roles.items():
        key = f"rubric.roles.{name}"
        of_its_kind = [fact for fact, field in policy.fields.items() if field.kind == role.kind]
        yield from unknown(f"{key}.words", role.words, rules.words)
        yield from unknown(f"{key}.facts", role.facts, of_its_kind)
        yield from unknown(f"{key}.otherwise", role.otherwise, of_its_kind)
        yield from unknown(f"{key}.otherwise_for", role.otherwise_for, policy.causes)
    for name, claim in rules.claims.items():
        key = f"rubric.claims.{name}"
        yield from unknown(f"{key}.causes", claim.causes, policy.causes)
        yield from unknown(f"{key}.facts", claim.facts, policy.fields)
        for number, steps in enumerate(map(ingredients, claim.when)):
            if not steps or not steps[0].wanted or steps[0].scope == "@":
                problem = tr("A recipe must begin with a class that the clause has, such as “change + not”.")
                yield Fault(f"{key}.when.{number}", problem)
            yield from unknown(f"{key}.when.{number}", sorted(word for step in steps for word in step.classes), classes)


def unknown(key: str, names: Iterable[str], known: Collection[str]) -> Iterator[Fault]:
    for name in names:
        if name not in known:
            yield Fault(key, not_one_of(name, known))
