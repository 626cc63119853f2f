"""`explains`: the notice gives the confirmed cause and no other, or says that the cause isn't known yet."""

from sendable.checks.rubric.clauses import Mood
from sendable.checks.rubric.lexicon import NO_CLASSES
from sendable.checks.rubric.reading import Said
from sendable.checks.rubric.verdict import Fault, Paper, Verdict
from sendable.language.translate import tr

# Claims that are the same in every job.
CAUSE_UNKNOWN = "cause unknown"
LOOKING_INTO_IT = "looking into it"
CAUSE_GIVEN = "cause given"
COMMON_CLAIMS = {
    CAUSE_UNKNOWN: [
        "reason + UNSURE|unknown|inquiry - found",
        "not + yet + @reason - record",
        "reason + @UNSURE|unknown - found",
        "reason + whether + @inquiry",
        "reason + future + know",
        "reason + condition + know",
    ],
    LOOKING_INTO_IT: [
        "UNSURE + yet - record",
        "unknown",
        "inquiry + ongoing - found",
        "reason + @inquiry|whether - @found",
    ],
    # Causes can't be listed, so any causal link counts, unless it is about apologising or investigating.
    CAUSE_GIVEN: [
        "!because - symptom - @apology|worry|inquiry|unknown|UNSURE|contact",
        "!because + @found - apology|inquiry|unknown|UNSURE|contact|reason",
        "!brought_about - apology|worry|inquiry|unknown|UNSURE|contact - @reason",
        "!brought_about - @apology|worry|inquiry|unknown|UNSURE|contact",
        "!because + problem - apology|inquiry|unknown|UNSURE|contact|reason",
        "joins + @outcome - outcome|symptom|record|AMOUNT|contact|reason - @inquiry|unknown|UNSURE|whether",
        "reason + found - not|future|condition|inquiry|contact",
    ],
}


def explains(paper: Paper) -> Verdict:
    return _gives_the_cause(paper) if paper.confirmed else _admits_not_knowing(paper)


def causes_asserted(paper: Paper) -> list[Said]:
    """Return the clauses that state as a fact why it happened, in a case where nobody knows."""
    blamed = [said for claim, said in paper.saying("blame", Mood.ASSERTED) if not paper.holds(claim)]
    linked = [said for said in paper.notice.said if said.claim == CAUSE_GIVEN and said.clause.mood == Mood.ASSERTED]
    return blamed or linked


def _gives_the_cause(paper: Paper) -> Verdict:
    right = next((claim for claim in paper.claims["explanation"].values() if paper.holds(claim)), None)
    if right is None:
        return None
    cause = str(right.about)
    for claim, said in paper.saying("blame", Mood.ASSERTED):
        if not paper.holds(claim):
            return [paper.fault_at(said, tr("This gives another cause. Say only that {cause}.", cause=cause))]
    given = [said.clause.mood for claim, said in paper.saying("explanation", Mood.HEDGED) if paper.holds(claim)]
    if Mood.ASSERTED not in given:
        for said in paper.notice.said:
            if said.claim == CAUSE_UNKNOWN:
                return [paper.fault_at(said, tr("The cause is known. Say that {cause}.", cause=cause))]
    return [] if given else [Fault(tr("The cause isn't given. Say in plain words that {cause}.", cause=cause))]


def _admits_not_knowing(paper: Paper) -> Verdict:
    if asserted := causes_asserted(paper):
        return [paper.fault_at(asserted[0], tr("The cause isn't confirmed. Say that it isn't known yet instead."))]
    if any(said.claim in (CAUSE_UNKNOWN, LOOKING_INTO_IT) for said in paper.notice.said):
        return []
    # `Why? We are still asking.` takes two sentences to say it.
    classes = NO_CLASSES.union(*[sentence.classes for _, sentence in paper.notice.sentences])
    if "reason" in classes and not classes.isdisjoint(("inquiry", "UNSURE")):
        return []
    return [Fault(tr("Say that the cause isn't known yet."))]
