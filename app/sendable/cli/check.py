"""sendable check"""

from pathlib import Path
from typing import Annotated

import typer

from sendable.cli.reading import Columns, DateOrder, DecimalMark, File, Password, Sheet, read_file
from sendable.cli.shell import Json, finding_line, report_data, shell_of
from sendable.files.policy_folder import default_policy, read_policy


def check(
    context: typer.Context,
    file: File,
    folder: Annotated[Path | None, typer.Option("--policy", help="A policy folder. Default: payments.")] = None,
    columns: Columns = None,
    sheet: Sheet = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    password: Password = None,
    json: Json = False,
) -> None:
    """Check each row's draft against its facts. Needs no workspace. Exits 1 if a draft is discarded or blocked."""
    from sendable.workflows.checking import check_file
    from sendable.workflows.wording import rubric_summary

    shell = shell_of(context, json)
    policy = read_policy(folder) if folder else default_policy()
    stopped = False
    case_file = read_file(file, policy, columns, sheet, date_order, decimal_mark, password)
    for key, report in check_file(case_file, policy):
        stopped |= bool(report.blocking)
        score = rubric_summary(report)
        shell.report(report_data(key, report), f"{key}: {score}", *map(finding_line, report.findings))
    raise typer.Exit(int(stopped))
