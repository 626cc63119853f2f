"""The built-in drafter: the policy's fixed wording with the case's values. It is the control for every model."""

from sendable.domain.facts import Facts
from sendable.domain.policy import Policy
from sendable.domain.policy_faults import PLACEHOLDER
from sendable.prompts.placeholders import fill

TEMPLATE_MODEL = "template"


def template_notice(facts: Facts, policy: Policy) -> str:
    return fill(template_wording(facts, policy), facts, policy)


def template_wording(facts: Facts, policy: Policy) -> str:
    template = policy.templates[facts.lang]
    middle = template.causes.get(facts.cause) or template.causes[policy.default_cause]
    usable = facts.get_usable_names(policy)
    sentences = (
        next((way for way in sentence if usable.issuperset(PLACEHOLDER.findall(way))), None)
        for sentence in (*template.opening, *middle, *template.closing)
    )
    return " ".join(filter(None, sentences))
