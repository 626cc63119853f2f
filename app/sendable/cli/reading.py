"""The options of every command that reads a file of cases."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from sendable.cli.shell import warn
from sendable.domain.errors import PasswordRequiredError
from sendable.domain.policy import Policy
from sendable.language.translate import tr

if TYPE_CHECKING:
    from sendable.files.cases import CaseFile
    from sendable.files.eval_sets import SetFile
    from sendable.files.named_columns import TableReader
    from sendable.files.read_table import IsHeader
    from sendable.files.table import Table

File = Annotated[Path, typer.Argument(help="A CSV, TSV, xlsx, xls, HTML, JSON or JSON Lines file, or a zip of tables.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="HEADER=FIELD", help="Say what a column means: a field, `fact` or `skip`."),
]
Sheet = Annotated[str | None, typer.Option(help="One sheet, or one file of a zip. Default: all with the same headers.")]
DateOrder = Annotated[Literal["ymd", "dmy", "mdy"] | None, typer.Option(help="How to read dates like 01/02/2026.")]
DecimalMark = Annotated[Literal[".", ","] | None, typer.Option(help="How to read amounts like 1.250.")]
Password = Annotated[
    str | None,
    typer.Option("--password", envvar="SENDABLE_FILE_PASSWORD", help="The workbook's password. Default: ask for it."),
]

_MAX_PASSWORD_PROMPTS = 3


def retry_with_password[T](read: Callable[[str | None], T], password: str | None) -> T:
    """Return `read(password)`. On a terminal, prompt for a password that is missing or wrong and call it again."""
    prompt_count = 0
    while True:
        try:
            return read(password)
        except PasswordRequiredError as error:
            if prompt_count == _MAX_PASSWORD_PROMPTS or not sys.stdin.isatty():
                advice = tr("Give it with --password, or in the environment variable SENDABLE_FILE_PASSWORD.")
                raise PasswordRequiredError(f"{error} {advice}", error.path) from None
            warn(str(error))
        password = typer.prompt(tr("Password"), hide_input=True, err=True)
        prompt_count += 1


def print_warnings(warnings: list[str]) -> None:
    for warning in warnings:
        warn(warning)


def build_table_reader(file: Path, password: Password) -> TableReader:
    """Return a reader of `file` that prompts for its password and prints its warnings."""
    from sendable.files.read_table import read_table

    def read(is_header: IsHeader) -> Table:
        table = retry_with_password(lambda attempt: read_table(file, is_header, password=attempt), password)
        print_warnings(table.warnings)
        return table

    return read


def read_set_file(
    file: Path, policy: Policy, password: Password, date_order: DateOrder = None, decimal_mark: DecimalMark = None
) -> SetFile:
    from sendable.workflows.evals.sets import open_file

    set_file = retry_with_password(partial(open_file, file, policy, date_order, decimal_mark), password)
    print_warnings(set_file.warnings)
    return set_file


def read_file(
    file: Path,
    policy: Policy,
    columns: Columns,
    sheet: Sheet,
    date_order: DateOrder,
    decimal_mark: DecimalMark,
    password: Password,
) -> CaseFile:
    from sendable.files.cases import Reading, read_cases
    from sendable.workflows.bring_in import corrected, open_table
    from sendable.workflows.wording import set_aside_summary

    table, guessed = retry_with_password(partial(open_table, file, policy, sheet), password)
    print_warnings(table.warnings)
    corrections = {header: meaning for header, _, meaning in (column.rpartition("=") for column in columns or [])}
    cases = read_cases(table, Reading(corrected(table, guessed, corrections, policy), date_order, decimal_mark), policy)
    if cases.set_aside:
        warn(set_aside_summary(cases.set_aside))
    return cases
