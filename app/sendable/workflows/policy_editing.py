"""A lead's changes to the policy: seeing what they would flip, and saving a version."""

from collections.abc import Iterator
from typing import NamedTuple

from sendable.checks.checker import Checker
from sendable.domain.errors import BadInputError
from sendable.domain.facts import facts_from
from sendable.domain.policy import Policy
from sendable.domain.policy_faults import first_fault
from sendable.domain.progress import Progress, unwatched
from sendable.language.translate import tr, trn
from sendable.store import cases, policies, queue
from sendable.workflows import door
from sendable.workflows.desk import Desk
from sendable.workflows.evals.held_out import require_no_held_out_example
from sendable.workflows.prompting import require_clean_examples
from sendable.workflows.wording import check_names

_MOST_DRAFTS = 10_000
_ANY = "any"


class Flips(NamedTuple):
    drafts: int
    flipped: int
    """Drafts on which at least one check's verdict changes."""
    now_fail: dict[str, int]
    now_pass: dict[str, int]

    def sentences(self) -> list[str]:
        if not self.drafts:
            return [tr("There are no past drafts to try it on.")]
        names = check_names()
        return [
            trn(
                "{flipped:,} of {n} past draft would get another verdict.",
                "{flipped:,} of {n} past drafts would get another verdict.",
                self.drafts,
                flipped=self.flipped,
            ),
            *(tr("{check}: {n:,} would now be flagged", check=names[check], n=n) for check, n in self.now_fail.items()),
            *(
                tr("{check}: {n:,} would no longer be flagged", check=names[check], n=n)
                for check, n in self.now_pass.items()
            ),
        ]


def require_sound(policy: Policy) -> None:
    if fault := first_fault(policy):
        raise BadInputError(f"{fault.key}: {fault.problem}")


def require_adoptable(desk: Desk, policy: Policy) -> None:
    require_sound(policy)
    require_clean_examples(desk, policy)
    require_no_held_out_example(desk, policy)
    # A fact that lost its field would no longer be internal or personal, and a case would lose its cause.
    lost = {name for name in cases.fact_names(desk.workspace) if name in desk.policy.fields} - policy.fields.keys()
    lost |= queue.causes(desk.workspace) - policy.causes.keys()
    if lost:
        problem = tr(
            "This workspace's cases use fields or causes that the policy lacks: {names}. Use a new workspace for it.",
            names=", ".join(sorted(lost)),
        )
        raise BadInputError(problem)


def flips(desk: Desk, candidate: Policy, progress: Progress = unwatched) -> Flips:
    """Count the latest drafts that the candidate would judge differently."""
    require_adoptable(desk, candidate)
    versions = ((desk.policy, desk.checker), (candidate, Checker(candidate)))

    def changes(text: str, values: dict[str, str]) -> Iterator[str]:
        before, after = (
            {(finding.check, finding.level) for finding in checker.check(text, facts_from(values, policy)).findings}
            for policy, checker in versions
        )
        yield from {f"+{check}" for check, _ in after - before}
        yield from {f"-{check}" for check, _ in before - after}
        if before != after:
            yield _ANY

    drafts, tally = door.tally_drafts(desk, changes, _MOST_DRAFTS, progress)
    now_fail, now_pass = ({key[1:]: n for key, n in tally.most_common() if key[0] == sign} for sign in "+-")
    return Flips(drafts, tally[_ANY], now_fail, now_pass)


def adopt(desk: Desk, policy: Policy) -> None:
    """Use this policy from now on. Finished reviews keep the version that they were made with."""
    require_adoptable(desk, policy)
    with desk.transaction() as person:
        desk.require_lead()
        if policy != desk.policy:
            policies.adopt(desk.workspace, policy, person.id)


def history(desk: Desk) -> list[policies.Adoption]:
    return policies.adoptions(desk.workspace)


def saved_version(desk: Desk, version: str) -> Policy:
    """Return this release's built-in policy with the changes that a stored version holds."""
    return policies.resolve_reference(desk.workspace, policies.get_reference(desk.workspace, version))
