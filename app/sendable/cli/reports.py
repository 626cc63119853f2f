"""sendable report"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from sendable.cli.shell import Json, progress_bar, shell_of
from sendable.language.translate import Lang, tr

commands = typer.Typer()


class Only(StrEnum):
    first = "first"
    not_blind = "not-blind"
    pasted = "pasted"


@commands.callback(invoke_without_command=True)
def report(
    context: typer.Context,
    since: Annotated[str, typer.Option(metavar="DAY", help="The first day of reviews.")] = "",
    until: Annotated[str, typer.Option(metavar="DAY", help="The last day of reviews.")] = "",
    cause: Annotated[str | None, typer.Option(help="Only cases of this cause.")] = None,
    case_lang: Annotated[Lang | None, typer.Option(help="Only cases in this language.")] = None,
    model: Annotated[str | None, typer.Option(help="Only this model's drafts.")] = None,
    reviewer: Annotated[str | None, typer.Option(help="Only this person's reviews.")] = None,
    only: Annotated[Only | None, typer.Option(help="Count these reviews, in place of all blind ones.")] = None,
    workbook: Annotated[Path | None, typer.Option(help="Write an .xlsx file instead. It is an exposure.")] = None,
    personal: Annotated[bool, typer.Option("--personal", help="Leave names and contacts in the workbook.")] = False,
    json: Json = False,
) -> None:
    """Say what is waiting, whether the drafts meet the bar, where they fail and how sure that is. For leads."""
    shell = shell_of(context, json)
    if context.invoked_subcommand:
        return
    from sendable.cli.report_output import report_data, report_lines
    from sendable.reconciliation.input_parsing import parse_date
    from sendable.workflows import exporting, wording
    from sendable.workflows.reports.report import Report
    from sendable.workflows.reports.trials import Counted, Scope, known_scope, load_figures

    kinds: dict[Only | None, Counted] = {Only.first: "first", Only.not_blind: "not_blind", Only.pasted: "pasted"}
    days = (parse_date(since), parse_date(until))
    with shell.desk() as desk, progress_bar(tr("Working out the figures…")) as progress:
        figures = load_figures(desk, progress)
        scope = known_scope(desk, figures, Scope(*days, cause, case_lang, model, reviewer, kinds.get(only, "blind")))
        if workbook:
            rows = exporting.export_report(desk, workbook, scope, personal=personal, progress=progress)
            shell.report({"rows": rows}, wording.export_summary(workbook, rows, notices=False))
        elif shell.json:
            shell.report(report_data(desk, Report(figures, scope)))
        else:
            shell.report(None, *report_lines(desk, Report(figures, scope)))


@commands.command()
def bar(
    context: typer.Context,
    usable: Annotated[float, typer.Argument(help="The share of drafts that must be usable, such as 0.7.")],
    model: Annotated[
        str | None, typer.Option(help="Hold only this model to it. Default: all but the template.")
    ] = None,
    any_template: Annotated[bool, typer.Option("--ignore-template", help="Don't ask to beat the template.")] = False,
    from_now: Annotated[bool, typer.Option("--from-now", help="Count only reviews finished after this.")] = False,
    json: Json = False,
) -> None:
    """Set the bar that the drafts are held to."""
    from sendable.cli.report_output import bar_data
    from sendable.workflows.reports import wording
    from sendable.workflows.reports.bar import Bar, set_bar, standing
    from sendable.workflows.reports.trials import load_figures

    shell = shell_of(context, json)
    with shell.desk(create=True) as desk:
        kept = set_bar(desk, Bar(usable, not any_template, model, from_now))
        held = standing(load_figures(desk).trials, kept)
    shell.report(bar_data(held), wording.bar_summary(held), wording.bar_sentence(held))


@commands.command()
def overdue(
    context: typer.Context, days: Annotated[int, typer.Argument(help="From 1 to 365.")], json: Json = False
) -> None:
    """Set how many days a case may wait before it is overdue."""
    from sendable.workflows.reports import today

    shell = shell_of(context, json)
    with shell.desk(create=True) as desk:
        today.set_overdue_days(desk, days)
        count = len(today.today(desk).overdue)
    shell.report({"overdue": count}, f"{tr('Overdue')}: {count:,}")


@commands.command()
def settle(
    context: typer.Context,
    case: Annotated[str, typer.Argument(help="The case's id.")],
    reviewer: Annotated[str, typer.Option("--with", help="The reviewer to side with.")],
    source: Annotated[str | None, typer.Option(help="The case's source, if several have this id.")] = None,
    json: Json = False,
) -> None:
    """Settle a disagreement by siding with one review. It is an exposure."""
    from sendable.workflows.case_view import find_case
    from sendable.workflows.reports.settling import settle_with
    from sendable.workflows.wording import status_names

    shell = shell_of(context, json)
    with shell.desk() as desk:
        settle_with(desk, find_case(desk, case, source), reviewer)
        status = find_case(desk, case, source).status
    shell.report({"status": status}, f"{case}: {status_names()[status]}")
