"""The arena's results in the user's words, for the window, the command line and the workbook alike."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from sendable.domain.votes import Author
from sendable.language.translate import tr, trn
from sendable.prompts.template import TEMPLATE_MODEL

if TYPE_CHECKING:
    from sendable.stats.confusion import Figure
    from sendable.stats.ranking import Standing
    from sendable.workflows.arena.leaderboard import JudgeAgreement, Leaderboard
    from sendable.workflows.arena.voting import Cast


_PEOPLE, _UNNAMED = "(people)", "(unnamed)"


def author_name(author: Author) -> str:
    """Return the name in data, which is the same in every language."""
    return _PEOPLE if author is None else author or _UNNAMED


def author_title(name: str) -> str:
    titles = {
        _PEOPLE: tr("People's blind answers"),
        _UNNAMED: tr("Unnamed model"),
        TEMPLATE_MODEL: tr("The built-in template"),
    }
    return titles.get(name, name)


def winner_names() -> dict[str, str]:
    return {"left": tr("Left is better"), "right": tr("Right is better"), "tie": tr("Tie"), "both_bad": tr("Both bad")}


def reason_names() -> dict[str, str]:
    return {
        "accurate": tr("More accurate"),
        "clear": tr("Easier to follow"),
        "next_step": tr("Says what happens next"),
        "reassuring": tr("Reassures"),
        "apology": tr("Apologises"),
        "natural": tr("More natural"),
        "short": tr("Shorter"),
    }


def cast_summary(vote: Cast) -> str:
    if vote.too_fast:
        return tr("That was too fast to have read both, so this vote is left out of the ranking.")
    if not vote.is_blind:
        return tr("You had already been told who wrote one of these, so this vote is kept apart from the blind ones.")
    if vote.authors is None:
        return tr("Your vote counts. The authors stay hidden, because your review of this case is unfinished.")
    return tr("Your vote counts.")


def rank_name(standing: Standing) -> str:
    best, worst = standing.ranks
    return str(best) if best == worst else f"{best}–{worst}"


def score_text(standing: Standing, digits: int = 2) -> str:
    score, low, high = (f"{value:.{digits}f}" for value in (standing.score, *standing.interval))
    return f"{score} ({low} – {high}) · {votes_count(standing.votes)}"


def votes_count(n: int) -> str:
    return trn("{n} vote", "{n} votes", n)


def agreement_sentence(among_people: Figure | None, judge: JudgeAgreement | None) -> str:
    if among_people:
        people = tr("Two people agree on the same pair {share:.0%} of the time.", share=among_people.value)
    else:
        people = tr("No pair has two people's votes yet.")
    if not judge or not (judge.agreed or judge.unscored):
        return f"{people} {tr('The judge has not been asked about these pairs.')}"
    agreed = tr("The judge agrees with {share:.0%} of the votes.", share=judge.agreed.value) if judge.agreed else ""
    rest = tr("Unscored: {unscored:,}. Not asked yet: {n:,}.", unscored=judge.unscored, n=judge.not_asked)
    return " ".join(filter(None, [people, agreed, rest if judge.unscored or judge.not_asked else ""]))


def passed_over_sentence(n: int) -> str:
    return tr("{n:,} were not sent: an outside judge gets only drafts that were written with placeholders.", n=n)


def ranking_sentences(standings: Sequence[Standing]) -> list[str]:
    """Say who leads, then whatever keeps the scores from being read plainly."""
    groups: dict[int, list[str]] = {}
    for standing in standings:
        groups.setdefault(standing.group, []).append(author_title(standing.model))
    if len(groups) > 1:
        listed = " / ".join(", ".join(models) for models in groups.values())
        said = [tr("These groups never met, so scores compare only within each: {groups}", groups=listed)]
    else:
        said = [_lead_sentence(standings)]
    if unbeaten := [author_title(standing.model) for standing in standings if standing.unbeaten]:
        said.append(tr("Never beaten, so the score is a cautious guess: {models}", models=", ".join(unbeaten)))
    return said


def _lead_sentence(standings: Sequence[Standing]) -> str:
    from sendable.stats.ranking import times_the_votes

    first, second = standings[:2]
    if first.ranks == (1, 1):
        return tr("Voters prefer {model} to all the others.", model=author_title(first.model))
    rivals = sum(standing.ranks[0] == 1 for standing in standings)
    if times := times_the_votes(first, second):
        return tr(
            "Can't tell yet which is best: {n} could be first. About {times} times the votes would part the top two.",
            n=rivals,
            times=times,
        )
    return tr("Can't tell yet which is best: {n} could be first, and the top two are about level.", n=rivals)


def votes_summary(board: Leaderboard) -> str:
    cases = len({vote.case_id for vote in board.counted})
    parts = [
        trn("{n} vote counted", "{n} votes counted", len(board.counted)),
        trn("{n} case", "{n} cases", cases),
        tr("{n:,} “both bad”, counted as ties", n=sum(vote.winner == "both_bad" for vote in board.counted)),
        tr("{n:,} too fast", n=board.too_fast),
        tr("{n:,} not blind", n=board.not_blind),
    ]
    return " · ".join([*parts, held_back_sentence(board.held_back)] if board.held_back else parts)


def held_back_sentence(n: int) -> str:
    return trn(
        "{n} vote of yours shows here once you finish its review.",
        "{n} votes of yours show here once you finish their reviews.",
        n,
    )
