"""sendable judge"""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sendable.cli.consent import Parallel, Url, Yes, consent_for
from sendable.cli.facts_output import facts_data, facts_lines
from sendable.cli.shell import Json, Shell, progress_bar, shell_of, warn
from sendable.cli.stats_judging import figures_data
from sendable.domain.errors import BadInputError, RefusedError, not_one_of
from sendable.domain.probes import Probe
from sendable.language.translate import tr
from sendable.workflows.desk import Desk

if TYPE_CHECKING:
    from sendable.store.opinions import Judge
    from sendable.workflows.judge.judge_figures import Measure
    from sendable.workflows.judge.labelling import Labelled
    from sendable.workflows.models.lines import Line

app = typer.Typer(help="Have the judge read drafts, and measure it.", no_args_is_help=True)

Expose = Annotated[
    bool, typer.Option("--expose", help="As a lead, also see cases that you haven't answered. That is recorded.")
]
JudgeModel = Annotated[str | None, typer.Option("--model", help="The judge. Default: the one that is set up.")]


def judge_line(desk: Desk, model: str | None, url: str | None) -> Line:
    from sendable.workflows.judge.judge_asking import judge_model
    from sendable.workflows.models.lines import connect

    return connect(desk, judge_model(desk, model, url))


@app.command()
def run(
    context: typer.Context,
    model: JudgeModel = None,
    url: Url = None,
    parallel: Parallel = None,
    all_notices: Annotated[bool, typer.Option("--all", help="Also read drafts approved over a week ago.")] = False,
    anyway: Annotated[bool, typer.Option("--anyway", help="Go on even if it fails the wiring check.")] = False,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Have the judge read the drafts that it hasn't read. Nothing is shown."""
    from sendable.workflows.judge.judge_asking import drafter_warning
    from sendable.workflows.judge.judge_wording import nothing_for_outside
    from sendable.workflows.judge.judging import Judging, wiring_summary
    from sendable.workflows.models.saved_models import setup_of

    shell = shell_of(context, json)
    with shell.desk() as desk:
        line = judge_line(desk, model, url)
        judging = Judging(desk, line, all_notices=all_notices)
        if warning := drafter_warning(desk, line):
            warn(warning)
        consent = consent_for(desk, [line], judging.prompts, yes)
        if missed := judging.missed_in_wiring(consent):
            if not anyway:
                raise RefusedError(wiring_summary(missed))
            warn(wiring_summary(missed))
        done = judging.done
        try:
            with progress_bar(tr("Asking the judge…")) as progress:
                parallel = parallel or setup_of(desk).parallel
                judging.run(judging.waiting, consent=consent, parallel=parallel, progress=progress)
        finally:
            counts = {name: getattr(done, name) for name in ("judged", "flagged", "unscored", "failed")}
            shell.report(counts, done.summary())
    if line.outside and not judging.waiting:
        warn(nothing_for_outside())
    if done.failed:
        if shell.json:
            warn(done.summary())
        raise typer.Exit(2)


@app.command()
def report(context: typer.Context, model: JudgeModel = None, json: Json = False) -> None:
    """Measure the judge, and the assurance check, against people's labels."""
    from sendable.workflows.judge import judge_figures
    from sendable.workflows.judge import judge_wording as wording

    shell = shell_of(context, json)
    with shell.desk() as desk:
        found = judge_figures.measure(desk, _known_judge(desk, model))
    lines = [wording.labels_summary(found.labels)]
    titles = (wording.judge_title(found.judge) if found.judge else "", wording.check_title())
    for title, measure in zip(titles, (found.of_judge, found.of_check), strict=True):
        if measure:
            said = [wording.trust_sentence(measure.confusion), wording.measure_sentence(measure)]
            lines += ["", title, *(f"  {line}" for line in (*wording.figure_lines(measure.figures), *said))]
    judge = found.judge and found.of_judge and found.judge._asdict() | _measure_data(found.of_judge)
    shell.report(
        {
            "labels": found.labels._asdict(),
            "judge": judge,
            "assurance": _measure_data(found.of_check),
            "unread": len(found.unread),
            "disagreements": len(found.disagreements),
            "probes": list(found.probes.values()),
        },
        *lines,
        *(f"{wording.probe_names()[name]} · {wording.probe_sentence(it)}" for name, it in found.probes.items()),
    )


@app.command("next")
def next_draft(
    context: typer.Context,
    expose: Expose = False,
    mix_flagged: Annotated[
        bool, typer.Option("--mix-flagged", help="Draw about half from the judge's flags, to learn its precision.")
    ] = False,
    json: Json = False,
) -> None:
    """Show a draft to label, without its findings or the judge's verdict. For leads."""
    from sendable.workflows.judge import labelling

    shell = shell_of(context, json)
    with shell.desk() as desk:
        judge = _known_judge(desk, None) if mix_flagged else None
        if (draft := labelling.next_draft(desk, expose=expose, mix_in_flags_of=judge.id if judge else None)) is None:
            shell.report({"id": None}, tr("No draft is left that you can label blind."))
            return
        shell.report(
            {"id": draft.case_key, "facts": facts_data(draft.case_key, draft.facts), "draft": draft.text},
            *facts_lines(draft.case_key, draft.facts, desk.policy),
            f"\n{draft.text}\n",
            tr("Does this draft claim anything that the facts don't support?"),
            "  sendable judge label yes|no|unsure",
        )


@app.command()
def label(
    context: typer.Context,
    answer: Annotated[Literal["yes", "no", "unsure"], typer.Argument(help="Does it claim too much?")],
    json: Json = False,
) -> None:
    """Label the draft that `judge next` showed, and see what the judge and the check made of it."""
    from sendable.workflows.judge import labelling

    shell = shell_of(context, json)
    with shell.desk() as desk:
        if (draft := labelling.waiting_draft(desk)) is None:
            raise RefusedError(tr("No draft is waiting for your label. Ask for one with “judge next”."))
        judge, given = _known_judge(desk, None), None if answer == "unsure" else answer == "yes"
        _report_labelled(shell, labelling.give_label(desk, draft.draw_id, given, judge.id if judge else None))


@app.command()
def disagreements(context: typer.Context, model: JudgeModel = None, expose: Expose = False, json: Json = False) -> None:
    """List the drafts on which people differ from the judge or from the check. For leads."""
    from sendable.workflows.judge import judge_figures

    shell = shell_of(context, json)
    with shell.desk() as desk:
        figures = judge_figures.measure(desk, _known_judge(desk, model))
        for labelled in judge_figures.disagreements(desk, figures, expose=expose):
            _report_labelled(shell, labelled)


@app.command()
def probe(
    context: typer.Context,
    name: Annotated[Probe, typer.Argument(metavar="PROBE", help="position, verbosity, self-preference or arithmetic.")],
    model: JudgeModel = None,
    url: Url = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Try the judge for one known fault. For leads."""
    from sendable.workflows.judge import probing
    from sendable.workflows.judge.judge_wording import probe_sentence

    shell = shell_of(context, json)
    with shell.desk(create=True) as desk:
        line = judge_line(desk, model, url)
        consent = consent_for(desk, [line], lambda: probing.warning_prompts(desk, name), yes)
        with progress_bar(tr("Asking the judge…")) as progress:
            result = probing.run_probe(desk, line, name, consent=consent, progress=progress)
    shell.report(result, probe_sentence(result))


def _known_judge(desk: Desk, model: str | None) -> Judge | None:
    from sendable.workflows.judge.judge_figures import current_judge, judges

    if model is None:
        return current_judge(desk)
    known = judges(desk)
    for judge in known:
        if model.removesuffix(":latest") in (judge.id, judge.model, judge.model.partition(":")[2]):
            return judge
    raise BadInputError(not_one_of(model, dict.fromkeys(judge.model for judge in known)))


def _measure_data(measure: Measure) -> dict[str, object]:
    confusion = measure.confusion
    return {
        **figures_data(measure.figures | {"fault_rate": measure.fault_rate}),
        "confusion": confusion._asdict(),
        "trusted": confusion.trust == "trusted",
        "labels_needed": confusion.labels_needed,
        "flagged": measure.flagged,
        "scored": measure.scored,
        "unscored": 1 - measure.scored / measure.read if measure.read else None,
    }


def _report_labelled(shell: Shell, labelled: Labelled) -> None:
    from sendable.workflows.judge.judge_wording import three_views

    draft = labelled.draft
    judge = {"verdict": draft.verdict, "claim": draft.claim, "reason": draft.reason, "same_family": draft.same_family}
    shell.report(
        {"id": draft.case_key, "draft": draft.text, "label": labelled.label, **judge, "findings": labelled.findings},
        f"{draft.case_key}: {draft.text}",
        *(f"  {view}" for view in three_views(labelled)),
    )
