"""sendable eval: running sets, and the gate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from msgspec import structs

from sendable.cli import eval_results, eval_sets
from sendable.cli.consent import Parallel, Url, Yes, consent_for
from sendable.cli.eval_results import HeldOut, RunName, report_run
from sendable.cli.reading import DateOrder, DecimalMark, Password, read_set_file
from sendable.cli.shell import Json, progress_bar, shell_of, warn
from sendable.cli.stats_evals import GATE_STATUS, Tolerance
from sendable.domain.errors import BadInputError
from sendable.domain.limits import MAX_TEXT
from sendable.domain.models import ServerError
from sendable.files.policy_folder import read_policy
from sendable.language.translate import tr
from sendable.workflows.desk import Desk

if TYPE_CHECKING:
    from sendable.domain.evals import EvalCase, Run
    from sendable.workflows.evals.running import Runner
    from sendable.workflows.evals.trial import Trial
    from sendable.workflows.models.batch import Consent

app = typer.Typer(help="Run eval sets, and compare runs. For leads.", no_args_is_help=True)
app.add_typer(eval_results.app)
app.add_typer(eval_sets.app)


@app.command()
def run(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="SET", help="A stored set, `starter`, or a file.")],
    model: Annotated[
        str, typer.Option(help="template, ollama:NAME, openai:NAME, anthropic:NAME or a saved model.")
    ] = "template",
    url: Url = None,
    samples: Annotated[int, typer.Option(help="Tries per case.")] = 1,
    temperature: Annotated[float, typer.Option(help="The sampling temperature.")] = 0.7,
    folder: Annotated[Path | None, typer.Option("--policy", help="Try a policy folder without adopting it.")] = None,
    prompt: Annotated[Path | None, typer.Option(help="A text file with the prompt for plain inputs.")] = None,
    judge: Annotated[str | None, typer.Option(help="A model that must also pass each output.")] = None,
    judge_url: Url = None,
    judge_mode: Annotated[Literal["single", "reference", "pairwise"], typer.Option(help="How it judges.")] = "single",
    near_reference: Annotated[
        bool, typer.Option("--near-reference", help="A notice must also be near what people wrote.")
    ] = False,
    full: Annotated[bool, typer.Option("--scorecard", help="Also ask what the whole scorecard needs.")] = False,
    masked: Annotated[bool, typer.Option("--masked", help="Give even a local model placeholders only.")] = False,
    parallel: Parallel = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    password: Password = None,
    yes: Yes = False,
    json: Json = False,
) -> None:
    """Run a model on a set, and store every output."""
    from sendable.domain.evals import STARTER, Setup
    from sendable.files.eval_sets import SetFile
    from sendable.files.plain_text import read_plain_text
    from sendable.language.text import clean
    from sendable.workflows.evals import running, sets
    from sendable.workflows.evals.trial import Trial

    shell = shell_of(context, json)
    policy = read_policy(folder) if folder else shell.policy()
    instruction = clean(read_plain_text(prompt, 4 * MAX_TEXT)) if prompt else ""
    file = read_set_file(Path(name), policy, password, date_order, decimal_mark) if sets.is_file(name) else None
    setup = Setup(
        model=model,
        url=url,
        samples=samples,
        temperature=temperature,
        masked=masked,
        judge=judge,
        judge_url=judge_url,
        judge_mode=judge_mode,
        near_reference=near_reference,
        full=full,
    )
    if not shell.path.exists():
        # What is refused must not leave a new workspace behind.
        Trial(file.kind if file else "notice", setup, policy, instruction).require_sound()
        running.models_of(None, setup)
    with shell.desk(create=bool(file) or name == STARTER) as desk:
        source = file or (sets.add_starter(desk) if name == STARTER else sets.find(desk, name))
        case = source.entries[0].case if isinstance(source, SetFile) else running.first_case(desk, source)
        runner, consent = _reach(desk, Trial(source.kind, setup, policy, instruction), case, yes)
        with desk.transaction():
            of_set = sets.mirror(desk, source) if isinstance(source, SetFile) else source
            begun = running.begin(desk, of_set, runner.trial, runner.conditions)
        if file and any(entry.drafts for entry in file.entries):
            warn(tr("The file's own drafts are not used. To score those, use: eval score"))
        report_run(shell, desk, _work(desk, runner, begun, consent, parallel))


@app.command()
def resume(
    context: typer.Context, name: RunName, parallel: Parallel = None, yes: Yes = False, json: Json = False
) -> None:
    """Get the outputs that a stopped run lacks."""
    from sendable.workflows.evals import results, running
    from sendable.workflows.evals.trial import trial_of

    shell = shell_of(context, json)
    with shell.desk() as desk:
        found = results.find_run(desk, name)
        if not found.finished:
            runner, consent = _reach(desk, trial_of(desk, found), running.first_case(desk, found.set), yes)
            found = _work(desk, runner, found, consent, parallel)
        report_run(shell, desk, found)


@app.command()
def score(
    context: typer.Context,
    file: Annotated[Path | None, typer.Argument(help="A file with an id and a draft in each row.")] = None,
    name: Annotated[str | None, typer.Option("--set", help="The stored set. Default: the file's own cases.")] = None,
    model: Annotated[str, typer.Option(help="Who wrote them. With no file, what reviewers pasted from it.")] = "",
    password: Password = None,
    json: Json = False,
) -> None:
    """Score drafts that were written elsewhere, as a run for each model."""
    from sendable.workflows.evals import pasted, sets

    shell = shell_of(context, json)
    if not file and not (name and model):
        raise BadInputError(tr("Give a file, or both --set and --model."))
    drafts = read_set_file(file, shell.policy(), password) if file else None
    with shell.desk(create=not name) as desk:
        if drafts:
            runs = pasted.score_file(desk, drafts, sets.find(desk, name) if name else None, model)
        else:
            runs = [pasted.score_pasted(desk, sets.find(desk, name or ""), model)]
        for each in runs:
            report_run(shell, desk, each)


@app.command()
def compare(
    context: typer.Context,
    base: RunName,
    new: RunName,
    tolerance: Tolerance = 0.05,
    held_out: HeldOut = False,
    markdown: Annotated[Path | None, typer.Option(help="Add a short Markdown summary to the end of this file.")] = None,
    json: Json = False,
) -> None:
    """Compare two runs case by case. Exits 1 if the new one regressed, and 4 if that can't be told yet."""
    from sendable.workflows.evals import comparing, results, run_wording, wording

    shell = shell_of(context, json)
    with shell.desk() as desk:
        later = results.find_run(desk, new)
        found = comparing.compare(desk, results.find_run(desk, base, later), later, tolerance, held_out=held_out)
        if markdown:
            run_wording.add_markdown(desk, found, markdown)
    about = {name: getattr(found, name) for name in ("held_out", "protected_broken", "differs", "stale")}
    shell.report(
        {
            **structs.asdict(found.gate),
            **about,
            "warnings": run_wording.warnings(found),
            "runs": [eval_results.run_data(it) for it in (found.base, found.new)],
        },
        wording.headline(found.gate),
        *run_wording.comparison_lines(found),
    )
    raise typer.Exit(GATE_STATUS[found.gate.verdict])


def _reach(desk: Desk, trial: Trial, case: EvalCase, yes: bool) -> tuple[Runner, Consent]:
    from sendable.workflows.evals.running import Runner, models_of

    desk.require_lead()
    consent: Consent = "none"
    if any(models := models_of(desk, trial.setup)):
        from sendable.workflows.models.lines import connect

        runner = Runner(trial, [connect(desk, model) if model else None for model in models])
        consent = consent_for(desk, runner.lines, lambda: runner.prompts(case), yes, holds_values=runner.holds_values)
    else:
        runner = Runner(trial)
    runner.check(desk, consent)
    if runner.family_warning:
        warn(runner.family_warning)
    return runner, consent


def _work(desk: Desk, runner: Runner, begun: Run, consent: Consent, parallel: int | None) -> Run:
    try:
        with progress_bar(tr("Running the set…")) as progress:
            return runner.work(desk, begun, consent, parallel, progress)
    except ServerError, KeyboardInterrupt:
        warn(tr("The run has stopped. What it has is kept. To go on: eval resume {number}", number=begun.number))
        raise
