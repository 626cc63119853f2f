"""sendable import"""

from typing import Annotated

import typer

from sendable.cli.reading import Columns, DateOrder, DecimalMark, File, Password, Sheet, read_file
from sendable.cli.shell import Json, progress_bar, shell_of
from sendable.language.text import clean
from sendable.language.translate import tr


def bring_in(
    context: typer.Context,
    file: File,
    source: Annotated[str, typer.Option(help="The shop or gateway, for rows that name none.")] = "",
    columns: Columns = None,
    sheet: Sheet = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    password: Password = None,
    json: Json = False,
) -> None:
    """Add a file's cases, with their drafts if it has any. It is all or nothing, and a repeat changes nothing."""
    from sendable.workflows import bring_in, wording

    shell = shell_of(context, json)
    policy = shell.policy()
    # Read first, so that a bad file leaves no new workspace behind.
    case_file = read_file(file, policy, columns, sheet, date_order, decimal_mark, password)
    cases = bring_in.by_case(case_file, clean(source))
    with shell.desk(create=True) as desk, progress_bar(tr("Bringing in…")) as progress:
        brought = bring_in.bring_in(desk, cases, progress)
    shell.report(brought, wording.brought_summary(brought))
