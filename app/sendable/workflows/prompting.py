"""A case's prompt, and keeping real values out of what prompts are built from."""

from collections import Counter
from collections.abc import Sequence

from sendable.checks.checker import Checker
from sendable.domain.errors import BadInputError
from sendable.domain.facts import Facts, facts_from
from sendable.domain.findings import Finding
from sendable.domain.masking import mask
from sendable.domain.policy import Policy
from sendable.domain.policy_faults import PLACEHOLDER
from sendable.language.figures import read_figures
from sendable.language.translate import LANGUAGE_NAMES, tr
from sendable.prompts.builder import build_prompt
from sendable.prompts.shape import shape_of
from sendable.store import cases
from sendable.workflows.desk import Desk


def prompt_for(checker: Checker, facts: Facts, real_fields: Sequence[str] = ()) -> str:
    """Return the case's prompt. Of its values, only those of the named fields are in it."""
    policy = checker.policy
    # Even the search for forbidden words is given no facts, so that it can't depend on them.
    no_facts = facts_from({"lang": facts.lang}, policy)

    def find_terms(text: str) -> list[Finding]:
        return [finding for finding in checker.check(text, no_facts).findings if finding.check == "terms"]

    values = {name: facts.formatted(name) for name in real_fields}
    return build_prompt(shape_of(facts, policy), policy, find_terms, values)


def holds_values(wording: str, facts: Facts | None = None) -> bool:
    """Say whether a wording has a figure, a name or a contact outside its placeholders."""
    words = PLACEHOLDER.sub("…", wording)
    known = list(facts.by_name.values()) if facts else []
    personal = facts.personal_values() if facts else []
    quotes_a_fact = any(len(fact.value) > 3 and fact.value in words for fact in known)
    return quotes_a_fact or mask(words, personal) != words or any(figure.readings for figure in read_figures(words))


def format_example_titles(policy: Policy) -> list[str]:
    """Return a unique title for each example. A cause's second and later examples are numbered."""
    titles = []
    counts: Counter[str] = Counter()
    for example in policy.examples:
        cause = policy.cause(example.cause).label
        title = tr("Bad example: {cause}", cause=cause) if example.bad else tr("Good example: {cause}", cause=cause)
        counts[title] += 1
        titles.append(title if counts[title] == 1 else f"{title} ({counts[title]})")
    return titles


def require_clean_examples(desk: Desk, policy: Policy) -> None:
    """Refuse a policy whose examples would carry a value, or a bonus, into prompts."""
    personal = [name for name, field in policy.fields.items() if field.personal]
    checker = Checker(policy)
    for number, example in enumerate(policy.examples):
        for lang in LANGUAGE_NAMES:
            text = example.text.of(lang)
            is_new = example not in desk.policy.examples
            if holds_values(text) or (is_new and cases.names_a_customer(desk.workspace, text, personal)):
                problem = tr(
                    "An example goes out with every prompt, so it can't hold a figure, a name or a contact. "
                    "Write a placeholder instead."
                )
            elif checker.check(text, facts_from({"lang": lang, "cause": example.cause}, policy)).bonuses:
                problem = tr(
                    "An example can't make a promise that earns a bonus, because models copy it into every notice."
                )
            else:
                continue
            which = f"{tr('Example')} · {policy.cause(example.cause).label} · {LANGUAGE_NAMES[lang]}"
            raise BadInputError(f"{which} (examples.{number}.text.{lang}): {problem}")
