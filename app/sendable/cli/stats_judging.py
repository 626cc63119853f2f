"""sendable stats judge, order and rank"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from sendable.cli.reading import Password, build_table_reader
from sendable.cli.shell import Json, Shell, progress_bar, shell_of, warn
from sendable.language.translate import tr

if TYPE_CHECKING:
    from sendable.stats.confusion import Figure
    from sendable.stats.ranking import Standing

app = typer.Typer()


@app.command()
def judge(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="With the columns label and verdict. True means a fault.")],
    password: Password = None,
    json: Json = False,
) -> None:
    """Measure a judge's verdicts against people's labels."""
    from sendable.files.judged_rows import read_verdicts
    from sendable.stats.confusion import Confusion, share
    from sendable.workflows.judge import judge_wording as wording

    found = read_verdicts(build_table_reader(file, password))
    verdicts = found["verdict"]
    confusion = Confusion.of(zip(found["label"], verdicts, strict=True))
    flagged, scored = verdicts.count(True), len(found) - verdicts.count(None)
    figures = confusion.figures | {
        "unscored": share(len(found) - scored, len(found)),
        "fault_rate": confusion.corrected_rate(flagged, scored),
    }
    trust = {"trusted": confusion.trust == "trusted", "labels_needed": confusion.labels_needed}
    shell_of(context, json).report(
        {"n": len(found), **figures_data(figures), "confusion": confusion._asdict(), **trust},
        *wording.figure_lines(figures),
        f"{tr('Unscored')}: {wording.figure_text(figures['unscored'])}",
        wording.trust_sentence(confusion),
        wording.fault_rate_sentence(confusion, flagged, scored),
    )


@app.command()
def order(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="With the columns gold, pick_original and pick_swapped.")],
    password: Password = None,
    json: Json = False,
) -> None:
    """Measure a judge of pairs that was asked in both orders."""
    from sendable.files.judged_rows import read_picks
    from sendable.stats.both_orders import order_figures
    from sendable.workflows.judge.judge_wording import figure_text

    found = read_picks(build_table_reader(file, password))
    result = order_figures(found["gold"], found["pick_original"], found["pick_swapped"])
    figures = figures_data({"accuracy": result.accuracy, "consistency": result.consistency})
    shell_of(context, json).report(
        {"n": len(found), **result._asdict(), **figures},
        f"{tr('Accuracy over both orders')}: {figure_text(result.accuracy, '.1%')}",
        f"{tr('The same pick in both orders')}: {figure_text(result.consistency, '.1%')}",
        f"{tr('Unscored')}: {result.unscored:.1%}",
    )


@app.command()
def rank(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(help="With the columns left, right and winner (left, right or tie).")],
    password: Password = None,
    json: Json = False,
) -> None:
    """Rank models by votes on pairs."""
    from sendable.files.judged_rows import read_votes
    from sendable.stats import ranking

    votes, left_out = read_votes(build_table_reader(file, password), ranking.MAX_MODELS)
    if left_out:
        warn(tr("Votes between a model and itself were left out: {n:,}", n=left_out))
    with progress_bar(tr("Ranking…")) as progress:
        standings = ranking.rank(votes, progress=progress)
    report_standings(shell_of(context, json), standings)


def figures_data(figures: Mapping[str, Figure | None]) -> dict[str, object]:
    intervals = {name: figure and figure.interval for name, figure in figures.items()}
    return {**{name: figure and figure.value for name, figure in figures.items()}, "intervals": intervals}


def report_standings(shell: Shell, standings: Sequence[Standing]) -> None:
    from sendable.workflows.arena.arena_wording import rank_name, ranking_sentences, score_text

    for standing in standings:
        shell.report(standing._asdict(), f"{rank_name(standing):>7}  {score_text(standing, 4)}  {standing.model}")
    for sentence in ranking_sentences(standings) if standings else ():
        warn(sentence)
