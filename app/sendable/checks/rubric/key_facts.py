"""`key_facts`: the notice says what it is about, and states the figure that matters."""

from sendable.checks.rubric.verdict import Fault, Paper, Verdict
from sendable.language.translate import tr


def key_facts(paper: Paper) -> Verdict:
    facts, policy = paper.facts, paper.policy
    usable = facts.get_usable_names(policy)
    names = [name for name in policy.rubric.named_by if name in usable]
    key_figure = facts.key_figure(policy)
    if not names and key_figure is None:
        return None
    faults = []
    if names and not any(_states(paper, name) for name in names):
        message = tr(
            "The customer can't tell what this is about. State at least one of: {facts}.",
            facts=", ".join(map(policy.label_of, names)),
        )
        faults.append(Fault(message))
    if key_figure and not _states(paper, key_figure):
        message = tr(
            "The figure that matters most is missing. State it: {label}, {value}.",
            label=policy.label_of(key_figure),
            value=facts.formatted(key_figure),
        )
        faults.append(Fault(message))
    return faults


def _states(paper: Paper, name: str) -> bool:
    for figure in paper.notice.figures:
        if name in figure.facts:
            return True
    # A value without digits, such as an order code in letters, is no figure.
    fact = paper.facts.by_name[name]
    return fact.kind not in ("money", "date") and not fact.value.isdigit() and fact.value in paper.notice.text
