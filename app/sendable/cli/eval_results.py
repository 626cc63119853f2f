"""sendable eval: reading runs"""

from typing import TYPE_CHECKING, Annotated

import typer
from msgspec import structs

from sendable.cli.shell import Json, Shell, finding_line, shell_of
from sendable.language.translate import tr
from sendable.workflows.desk import Desk

if TYPE_CHECKING:
    from sendable.domain.evals import Run
    from sendable.workflows.evals.results import Totals

app = typer.Typer()
RunName = Annotated[str, typer.Argument(help="A run's id or number, `latest` or `baseline`.")]
HeldOut = Annotated[bool, typer.Option("--held-out", help="The totals of the held-out part. Each look is counted.")]
Expose = Annotated[bool, typer.Option("--yes", help="Accept that your reviews of these cases won't count as blind.")]


def run_data(run: Run, totals: Totals | None = None) -> dict[str, object]:
    conditions = {"set": run.set.name, "version": run.version, **structs.asdict(run.conditions)}
    data = {"run": run.id, "number": run.number, "at": run.at, "finished": run.finished, "conditions": conditions}
    if totals is None:
        return data
    passed = totals.passed
    figures = {
        "passed": passed and passed.value,
        "interval": passed and passed.interval,
        "n": passed.n if passed else 0,
    }
    figures |= totals.floors._asdict() if totals.floors else {}
    return {**data, **figures, "unscored": totals.unscored, "held_out": totals.held_out}


def report_run(shell: Shell, desk: Desk, run: Run, held_out: bool = False) -> None:
    from sendable.workflows.evals import results, run_wording

    totals = results.totals(desk, run, held_out=held_out)
    lines = (
        run_wording.run_name(run),
        run_wording.totals_sentence(totals),
        run_wording.conditions_line(run, totals.held_out),
    )
    shell.report(run_data(run, totals), *lines)


@app.command()
def runs(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="SET", help="Default: every set.")] = None,
    json: Json = False,
) -> None:
    """List the latest runs."""
    from sendable.workflows.evals import history, run_wording, sets

    shell = shell_of(context, json)
    with shell.desk() as desk:
        for run, totals, _ in history.history(desk, sets.find(desk, name) if name else None):
            about = (
                run_wording.run_name(run),
                run.set.name,
                run_wording.when(run.at),
                run_wording.totals_sentence(totals),
            )
            shell.report(run_data(run, totals), " · ".join(about))


@app.command()
def show(
    context: typer.Context,
    name: RunName,
    case: Annotated[
        str | None, typer.Argument(help="Show this case's outputs. It is development data from then on.")
    ] = None,
    held_out: HeldOut = False,
    yes: Expose = False,
    json: Json = False,
) -> None:
    """Show a run's result on each case, or one case's outputs."""
    from sendable.workflows.evals import comparing, looking, results, run_wording

    shell = shell_of(context, json)
    with shell.desk() as desk:
        run = results.find_run(desk, name)
        if case:
            looker = looking.Looker(desk, [run])
            texts = looker.open(*looker.named(case), "eval" if yes else None)
            for sample, (text, score, report, options) in enumerate(texts.outputs[0]):
                findings = report.findings if report else []
                data = {"case": case, "sample": sample, "passed": score.passed, "text": text, "findings": findings}
                lines = (
                    *texts.about * (not sample),
                    *options,
                    run_wording.score_text(score),
                    text,
                    *map(finding_line, findings),
                )
                shell.report({**data, "faults": score.faults, "unscored": score.unscored}, *lines)
        elif held_out:
            report_run(shell, desk, run, held_out=True)
        else:
            for _, _, result in comparing.alone(desk, run):
                for sample, score in enumerate(result.scores.get("plain", ())):
                    data = {"case": result.case.name, "sample": sample, "passed": score.passed, "faults": score.faults}
                    shell.report(data, f"{result.case.name}: {run_wording.score_text(score)}")


@app.command()
def scorecard(context: typer.Context, name: RunName, json: Json = False) -> None:
    """Show a run's nine measures."""
    from sendable.workflows.evals import results, run_wording, wording
    from sendable.workflows.evals.scorecard import scorecard

    shell = shell_of(context, json)
    with shell.desk() as desk:
        run = results.find_run(desk, name)
        for it in scorecard(desk, run):
            figures = {line.key: {**structs.asdict(line.figure), "unit": line.unit} for line in it.lines}
            data = {"measure": it.measure, "measured": not it.is_gap, "figures": figures, "about": it.sentence}
            shell.report(
                {**data, "chance": it.chance, "bins": it.bins, "horizon": it.horizon, **run_data(run)},
                f"{it.title}: {it.sentence}",
                *(f"  {line.label}: {wording.figure_text(line.figure, line.unit)}" for line in it.lines),
            )
    if not shell.json:
        shell.report(None, run_wording.run_name(run), run_wording.conditions_line(run))


@app.command()
def coverage(context: typer.Context, json: Json = False) -> None:
    """Show which model has been run on which set."""
    from sendable.workflows.evals import history, run_wording

    shell = shell_of(context, json)
    with shell.desk() as desk:
        found = history.coverage(desk)
    for model in found.models:
        for of_set in found.sets:
            past = found.latest.get((model, of_set.id))
            data = {**run_data(past.run, past.totals), "out_of_date": past.out_of_date} if past else {"run": None}
            said = run_wording.totals_sentence(past.totals) if past else tr("Not run")
            said += f" ({tr('the set has changed since')})" if past and past.out_of_date else ""
            shell.report({"model": model, "set": of_set.name, **data}, f"{model} · {of_set.name}: {said}")


@app.command()
def baseline(context: typer.Context, name: RunName, json: Json = False) -> None:
    """Make a run its set's baseline."""
    from sendable.workflows.evals import results

    shell = shell_of(context, json)
    with shell.desk() as desk:
        results.make_baseline(desk, run := results.find_run(desk, name))
    shell.report({"run": run.id}, tr("Run {number} is now the baseline.", number=run.number))


@app.command()
def adopt(context: typer.Context, name: RunName, json: Json = False) -> None:
    """Use a run's prompt from now on, and make the run the baseline. An earlier run's restores its prompt."""
    from sendable.workflows.evals import prompts, results

    shell = shell_of(context, json)
    with shell.desk() as desk:
        prompts.adopt(desk, run := results.find_run(desk, name))
    said = tr("The prompt of run {number} is now in use, and that run is the baseline.", number=run.number)
    shell.report({"run": run.id, "prompt": run.conditions.prompt}, said)
