"""The judge's figures in the user's words, for the window and the command line alike."""

from typing import TYPE_CHECKING

from sendable.domain.probes import Probe, ProbeResult
from sendable.language.translate import tr, trn
from sendable.store.opinions import Judge
from sendable.workflows.wording import same_family_warning

if TYPE_CHECKING:
    from sendable.stats.confusion import Confusion, Figure
    from sendable.workflows.judge.judge_figures import LabelCounts, Measure
    from sendable.workflows.judge.labelling import Labelled


def figure_names() -> dict[str, str]:
    return {
        "precision": tr("Precision"),
        "recall": tr("Recall"),
        "specificity": tr("Specificity"),
        "kappa": tr("Kappa"),
    }


def figure_text(figure: Figure | None, form: str = ".0%") -> str:
    if figure is None:
        return "—"
    value, low, high = (format(it, form) for it in (figure.value, *figure.interval))
    return f"{value} ({low} – {high}) · " + tr("n={n:,}", n=figure.n)


def form_of(name: str) -> str:
    return ".2f" if name == "kappa" else ".0%"


def figure_lines(figures: dict[str, Figure | None]) -> list[str]:
    return [f"{title}: {figure_text(figures[name], form_of(name))}" for name, title in figure_names().items()]


def judge_title(judge: Judge) -> str:
    version = (judge.digest or "").removeprefix("sha256:")[:8] or tr("version unknown")
    return tr(
        "{model} · {version} · prompt {prompt}", model=judge.model, version=version, prompt=judge.prompt_version[:8]
    )


def check_title() -> str:
    return tr("The coded check for unfounded claims")


def nothing_for_outside() -> str:
    return tr("An outside judge gets only drafts that were written with placeholders, and none is waiting.")


def answer_name(unsupported: bool | None) -> str:
    return "—" if unsupported is None else tr("Fault") if unsupported else tr("Sound")


def three_views(labelled: Labelled) -> list[str]:
    """Say what people, the judge and the check each made of a draft."""
    draft = labelled.draft
    claim, warning = draft.claim and f"“{draft.claim}”", same_family_warning() if draft.same_family else ""
    by_judge = [tr("No verdict") if draft.verdict is None else answer_name(draft.verdict), claim, draft.reason, warning]
    views = {
        tr("Label"): [tr("Not sure") if labelled.label is None else answer_name(labelled.label)],
        tr("Judge"): by_judge,
        tr("Coded check"): [answer_name(bool(labelled.findings)), *(it.message for it in labelled.findings[:1])],
    }
    return [f"{whose}: {' · '.join(filter(None, parts))}" for whose, parts in views.items()]


def labels_summary(counts: LabelCounts) -> str:
    others = (
        (counts.for_flags, tr("{n:,} drawn for a flag, used for precision only", n=counts.for_flags)),
        (counts.undecided, tr("{n:,} unsure or split", n=counts.undecided)),
        (counts.not_blind, tr("{n:,} not blind", n=counts.not_blind)),
        (counts.not_for_a_judge, tr("{n:,} on template or discarded drafts", n=counts.not_for_a_judge)),
    )
    kept = trn("{n} label on a random sample of drafts.", "{n} labels on a random sample of drafts.", counts.at_random)
    rest = ", ".join(text for n, text in others if n)
    return f"{kept} {tr('Kept apart: {others}.', others=rest)}" if rest else kept


def trust_sentence(confusion: Confusion) -> str:
    if confusion.trust == "trusted":
        return tr("Trusted: recall and specificity are both at least 80%. It still only advises.")
    if confusion.trust == "untrusted":
        recall, specificity = confusion.recall, confusion.specificity
        if recall and recall.interval[1] < 0.8:
            return tr("Not trusted: it misses {share:.0%} of the faults that people find.", share=1 - recall.value)
        assert specificity
        return tr(
            "Not trusted: it flags {share:.0%} of the drafts that people find sound.", share=1 - specificity.value
        )
    if (needed := confusion.labels_needed) is None:
        return tr("Not trusted yet: it is so near the 80% bar that more labels may not settle it.")
    return tr("Not trusted yet: about {n:,} more labels are needed to tell.", n=needed)


def fault_rate_sentence(confusion: Confusion, flagged: int, scored: int) -> str:
    if not scored:
        return tr("It has scored no draft yet.")
    seen = trn(
        "It flagged {share:.0%} of {n} draft.", "It flagged {share:.0%} of {n} drafts.", scored, share=flagged / scored
    )
    if rate := confusion.corrected_rate(flagged, scored):
        low, high = rate.interval
        said = tr(
            "Allowing for its errors, about {rate:.0%} have a fault ({low:.0%} – {high:.0%}).",
            rate=rate.value,
            low=low,
            high=high,
        )
    elif confusion.faulty and confusion.sound:
        said = tr("No corrected fault rate is given: on these labels it can't be told from chance.")
    else:
        said = tr("A corrected fault rate needs labels on both faulty and sound drafts.")
    return f"{seen} {said}"


def measure_sentence(measure: Measure) -> str:
    said = fault_rate_sentence(measure.confusion, measure.flagged, measure.scored)
    return f"{said} {unscored_sentence(1 - measure.scored / measure.read)}".strip() if measure.read else said


def unscored_sentence(share: float) -> str:
    return tr("{share:.0%} were unscored.", share=share) if share else ""


def probe_names() -> dict[Probe, str]:
    return {
        "position": tr("Position"),
        "verbosity": tr("Verbosity"),
        "self-preference": tr("Self-preference"),
        "arithmetic": tr("Arithmetic"),
    }


def probe_sentence(result: ProbeResult) -> str:
    if result.value is None or result.interval is None:
        if result.probe == "self-preference" and result.unscored < 1:
            return tr("Can't tell: in no pair did it pick the same winner in both orders.")
        return tr("Can't tell: too few of the judge's replies could be scored.")
    low, high = result.interval
    share = f"{result.value:.0%} ({low:.0%} – {high:.0%})"
    match result.probe:
        case "position":
            found = tr("swapping the order changed its pick in {share} of {n} pairs.", share=share, n=result.n)
        case "verbosity":
            found = tr("it chose the padded notice in both orders in {share} of {n} pairs.", share=share, n=result.n)
        case "arithmetic":
            found = tr(
                "it missed {share} of {n} wrong figures, {missed_with_reference:.0%} with a reference, and flagged "
                "{false_alarms:.0%} of the right ones.",
                share=share,
                n=result.n,
                **result.beside,
            )
        case _:
            found = tr(
                "its own family wins {by_judge:.0%} with it and {by_people:.0%} with people, a gap of {gap} points "
                "over {n} votes.",
                gap=f"{result.value * 100:+.0f} ({low * 100:+.0f} – {high * 100:+.0f})",
                n=result.n,
                **result.beside,
            )
    verdict = {"biased": tr("A fault"), "fine": tr("No fault found"), "unknown": tr("Too close to call")}[
        result.verdict
    ]
    more = tr("About {n:,} more votes are needed.", n=result.more_needed) if result.more_needed else ""
    return " ".join(filter(None, [f"{verdict}: {found}", more, unscored_sentence(result.unscored)]))
