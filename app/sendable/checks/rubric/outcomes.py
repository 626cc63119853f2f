"""What a notice says will come of it: `impact`, `assurance` and the promise that earns a bonus."""

from sendable.checks.rubric.clauses import Mood
from sendable.checks.rubric.explains import causes_asserted
from sendable.checks.rubric.verdict import Fault, Paper, Verdict
from sendable.language.translate import tr

# More than this would bury the other findings.
_MOST_FAULTS = 5


def impact(paper: Paper) -> Verdict:
    # Asking for the impact of an unconfirmed cause makes models invent one.
    if not paper.confirmed or not paper.claims["impact"]:
        return None
    if paper.saying("impact", Mood.CONDITIONAL):
        return []
    claims = list(paper.claims["impact"].values())
    example = next(filter(paper.holds, claims), claims[0])
    return [Fault(tr("Say what this means for the customer: for example, that {claim}.", claim=str(example.about)))]


def assurance(paper: Paper) -> Verdict:
    faults = {}
    claims, forbidden = paper.policy.rubric.claims, paper.policy.causes[paper.cause].forbidden_claims
    unsupported = [
        (claims[said.claim], said)
        for said in paper.notice.said
        if said.claim in forbidden and said.clause.mood == Mood.ASSERTED
    ]
    unsupported += [(claim, said) for claim, said in paper.saying("assurance", Mood.ASSERTED) if not paper.holds(claim)]
    for claim, said in unsupported:
        if (place := (said.offset, said.clause.start)) not in faults:
            message = tr(
                "The facts don't show that {claim}. Remove it, or make it a condition.", claim=str(claim.about)
            )
            faults[place] = paper.fault_at(said, message)
            if len(faults) == _MOST_FAULTS:
                break
    if not paper.confirmed:
        for said in causes_asserted(paper)[:1]:
            message = tr("This states a cause that nobody has confirmed. Remove it, or say that it is being checked.")
            faults.setdefault((said.offset, said.clause.start), paper.fault_at(said, message))
    return list(faults.values())


def promises(paper: Paper) -> list[str]:
    """Return the names of the promises that the notice makes, of those that the policy rewards for this cause."""
    made = paper.saying("promise", Mood.ASSERTED)
    return sorted({said.claim for claim, said in made if paper.holds(claim) or not (claim.causes or claim.facts)})
