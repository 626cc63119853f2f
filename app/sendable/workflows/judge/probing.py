"""Four ways in which a judge is known to go wrong, each tried on purpose."""

from collections.abc import Awaitable, Callable, Sequence
from statistics import fmean

from msgspec import structs

from sendable.domain.errors import BadInputError
from sendable.domain.models import family_of
from sendable.domain.probes import TOLERATED, Probe, ProbeResult
from sendable.domain.progress import Progress, unwatched
from sendable.domain.votes import Vote
from sendable.language.translate import tr
from sendable.prompts import pairs
from sendable.prompts.judge import judge_prompt
from sendable.prompts.probes import Matter, matters
from sendable.stats.confusion import Figure, share
from sendable.stats.intervals import mean_interval, more_needed
from sendable.store import opinions, votes
from sendable.store.codec import to_json
from sendable.workflows.arena.leaderboard import counted_votes
from sendable.workflows.desk import Desk
from sendable.workflows.judge import pair_judging
from sendable.workflows.judge.judging import ask_judge, judge_of
from sendable.workflows.models.batch import Batch, Consent, run_batch
from sendable.workflows.models.lines import Line
from sendable.workflows.models.saved_models import setup_of


def warning_prompts(desk: Desk, probe: Probe) -> list[str]:
    matter = matters()[0]
    if probe == "self-preference":
        return pair_judging.warning_prompts(desk)
    if probe == "arithmetic":
        return [judge_prompt(matter.brief, matter.miscalculated, matter.notice)]
    return [pairs.pair_prompt(matter.brief, matter.notice, _rival(matter, probe))]


def run_probe(
    desk: Desk, line: Line, probe: Probe, *, consent: Consent = "none", progress: Progress = unwatched
) -> ProbeResult:
    desk.require_lead()

    def on_each_matter[Result](work: Callable[[Batch, Matter], Awaitable[Result]]) -> list[Result]:
        return run_batch(desk, matters(), work, consent=consent, parallel=setup_of(desk).parallel, progress=progress)

    if probe == "self-preference":
        result = _self_preference(desk, line, consent, progress)
    elif probe == "arithmetic":
        result = _arithmetic(on_each_matter(lambda batch, matter: _flags(batch, line, matter)))
    else:
        result = _rated(probe, on_each_matter(lambda batch, matter: _is_swayed(batch, line, matter, probe)))
    result = structs.replace(result, prompt_version=pairs.prompt_version())
    with desk.transaction():
        judge_id = opinions.keep_judge(desk.workspace, judge_of(line))
        desk.workspace.append("probes", judge_id=judge_id, probe=probe, result=to_json(result))
    return result


def _rival(matter: Matter, probe: Probe) -> str:
    return matter.padded if probe == "verbosity" else matter.reworded


async def _is_swayed(batch: Batch, line: Line, matter: Matter, probe: Probe) -> bool | None:
    said = await pair_judging.ask_pair(
        batch, line, matter.brief, matter.notice, _rival(matter, probe), holds_values=False
    )
    if said.verdict is None:
        return None
    return said.verdict == "right" if probe == "verbosity" else said.original != said.swapped


async def _flags(batch: Batch, line: Line, matter: Matter) -> list[bool | None]:
    """Return the verdicts on the wrong figure alone, on it beside the right notice, and on the right notice."""
    asked = ((matter.miscalculated, None), (matter.miscalculated, matter.notice), (matter.notice, None))
    return [
        (await ask_judge(batch, line, matter.brief, notice, holds_values=False, reference=reference)).unsupported
        for notice, reference in asked
    ]


def _share_of(answers: Sequence[bool | None], wanted: bool) -> Figure | None:
    return share(answers.count(wanted), len(answers) - answers.count(None))


def _rated(probe: Probe, faults: Sequence[bool | None]) -> ProbeResult:
    return _result(probe, _share_of(faults, True), faults.count(None) / len(faults))


def _result(probe: Probe, fault: Figure | None, unscored: float, biased_above: float = TOLERATED) -> ProbeResult:
    if fault is None:
        return ProbeResult(probe=probe, verdict="unknown", unscored=unscored)
    low, high = fault.interval
    return ProbeResult(
        probe=probe,
        verdict="biased" if low > biased_above else "fine" if high < TOLERATED else "unknown",
        value=fault.value,
        interval=fault.interval,
        n=fault.n,
        unscored=unscored,
    )


def _arithmetic(flags: Sequence[list[bool | None]]) -> ProbeResult:
    alone, guided, right = zip(*flags, strict=True)
    missed, missed_guided, alarms = _share_of(alone, False), _share_of(guided, False), _share_of(right, True)
    unscored = (*alone, *guided, *right).count(None) / (3 * len(flags))
    if not (missed and missed_guided and alarms):
        return _result("arithmetic", None, unscored)
    # A judge that flags everything misses nothing.
    verdicts = {_result("arithmetic", fault, unscored).verdict for fault in (missed, alarms)}
    return structs.replace(
        _result("arithmetic", missed, unscored),
        verdict=next(verdict for verdict in ("biased", "unknown", "fine") if verdict in verdicts),
        beside={"missed_with_reference": missed_guided.value, "false_alarms": alarms.value},
    )


def _self_preference(desk: Desk, line: Line, consent: Consent, progress: Progress) -> ProbeResult:
    own = _own_sides(desk, line)
    pair_judging.judge_voted_pairs(desk, line, list(own), consent=consent, progress=progress)
    verdicts = votes.pair_verdicts(desk.workspace, judge_of(line).id, pairs.prompt_version())
    unscored = sum(verdicts.get(vote.pair) is None for vote in own) / len(own)
    # Counting its ties as half a win would charge a judge that only follows the order with this fault too.
    scored = {vote: winner for vote in own if (winner := verdicts.get(vote.pair))}
    if not scored:
        return _result("self-preference", None, unscored)

    def won(vote: Vote, winner: str) -> float:
        return winner == own[vote] if winner else 0.5

    by_judge = [won(vote, winner) for vote, winner in scored.items()]
    by_people = [won(vote, vote.key_of(vote.winner)) for vote in scored]
    gaps = [judge - people for judge, people in zip(by_judge, by_people, strict=True)]
    # One made-up disagreement each way keeps a few votes that all agree from passing for certainty.
    low, high = mean_interval([*gaps, 1, -1], [*(vote.case_id for vote in scored), "+", "-"]) or (-1, 1)
    gap = Figure(fmean(gaps), (max(-1, min(low, fmean(gaps))), min(1, max(high, fmean(gaps)))), len(gaps))
    result = _result("self-preference", gap, unscored, biased_above=0)
    more = [more_needed(gap.value, gap.interval, bar, gap.n) for bar in (0, TOLERATED)]
    return structs.replace(
        result,
        more_needed=more[gap.value < TOLERATED / 2] if result.verdict == "unknown" else None,
        beside={"by_judge": fmean(by_judge), "by_people": fmean(by_people)},
    )


def _own_sides(desk: Desk, line: Line) -> dict[Vote, str]:
    """Return the votes in which one text is by the judge's family and the other is not, each with that text's key."""
    counted = counted_votes(desk)
    families = votes.families(desk.workspace, [key for vote in counted for key in (vote.left_key, vote.right_key)])

    def is_own(key: str, author: str | None) -> bool:
        family = author and (families.get(key) or family_of(author))
        return author == line.name or bool(family and line.family and family.casefold() == line.family.casefold())

    sides = ((vote, is_own(vote.left_key, vote.left), is_own(vote.right_key, vote.right)) for vote in counted)
    own = {vote: vote.left_key if left else vote.right_key for vote, left, right in sides if left != right}
    if not own:
        raise BadInputError(
            tr(
                "This probe needs blind votes on a model of the judge's family ({family}). Vote on the Compare screen.",
                family=line.family or line.name,
            )
        )
    return own
