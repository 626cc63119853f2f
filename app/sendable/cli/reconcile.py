"""sendable reconcile"""

import sys
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from datetime import date
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from pydantic_core import to_json

from sendable.cli.reading import DateOrder, DecimalMark, Password, retry_with_password
from sendable.cli.shell import Json, Shell, progress_bar, shell_of, warn
from sendable.domain.errors import BadInputError, QuestionError, not_one_of
from sendable.files.columns import LEFT_OUT
from sendable.language.text import clean, keyword
from sendable.language.translate import tr
from sendable.reconciliation import formatting, input_files, input_parsing
from sendable.reconciliation.input_files import InputFile
from sendable.reconciliation.mapping import MissingColumnError, SavedMapping, read_mapping_file, validate_saved_headers
from sendable.reconciliation.questions import ALL_QUESTIONS
from sendable.reconciliation.schemas import (
    MAX_LAG,
    MAX_RETENTION_DAYS,
    AmountScopeError,
    CorrectedFileError,
    OtherSourceError,
    Side,
    UnclassifiedValuesError,
)
from sendable.reconciliation.settings import load_rules
from sendable.workflows.desk import Desk
from sendable.workflows.wording import brought_summary

if TYPE_CHECKING:
    from sendable.reconciliation.service import RunPlan, RunRequest

Columns = Annotated[list[str] | None, typer.Option(metavar="HEADER=MEANING", help="Say what a column means.")]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet. Default: every sheet with the same headers.")]


def reconcile(
    context: typer.Context,
    ledger: Annotated[Path, typer.Argument(help="The shop's order export, or your own record of the payments.")],
    settlement: Annotated[list[Path], typer.Argument(help="Each gateway's file, with a row for each transaction.")],
    as_of: Annotated[str, typer.Option(metavar="DATE", help="The day to judge due dates by. Default: today.")] = "",
    lag: Annotated[int | None, typer.Option(min=0, max=MAX_LAG, help="Business days until due. Default: 3.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the mismatches, and change nothing.")] = False,
    delayed: Annotated[bool, typer.Option("--delayed", help="Make cases of orders that aren't due yet, too.")] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Go on where the files raise a question.")] = False,
    source: Annotated[str, typer.Option(help="The shop. Each has its own journal and open items.")] = "",
    replaced_runs: Annotated[
        list[int] | None, typer.Option("--replace", metavar="RUN", help="Undo this run, which these files correct.")
    ] = None,
    classify: Annotated[
        list[str] | None, typer.Option(metavar="VALUE=CLASS", help="Say what a status or type means. It is remembered.")
    ] = None,
    ledger_amounts: Annotated[
        Literal["order", "row"] | None,
        typer.Option(help="Whether an amount that an order's rows repeat is the order's total. It is remembered."),
    ] = None,
    mapping: Annotated[Path | None, typer.Option(help="A saved mapping of the files' columns.")] = None,
    save_mapping: Annotated[Path | None, typer.Option(help="Save the mapping that was used, as TOML.")] = None,
    ledger_column: Columns = None,
    settlement_column: Columns = None,
    ledger_sheet: Sheet = None,
    settlement_sheet: Sheet = None,
    password: Password = None,
    date_order: DateOrder = None,
    decimal_mark: DecimalMark = None,
    currency: Annotated[str, typer.Option(help="For files that name none.")] = "",
    net_of_fees: Annotated[bool, typer.Option("--net-of-fees", help="The gateway's amounts are after fees.")] = False,
    fee_percent: Annotated[str | None, typer.Option(help="The fee rule's percentage, VAT included.")] = None,
    fee_fixed: Annotated[str | None, typer.Option(help="The fee rule's amount for each payment.")] = None,
    country: Annotated[str | None, typer.Option(help="Whose holidays count. Default: the currency's.")] = None,
    day_off: Annotated[list[str] | None, typer.Option(metavar="DATE", help="Another day that doesn't count.")] = None,
    time_zone: Annotated[str | None, typer.Option(help="The merchant's, like Asia/Seoul.")] = None,
    retention_days: Annotated[
        int | None, typer.Option(min=1, max=MAX_RETENTION_DAYS, help="Days that a matched order is kept. Default: 45.")
    ] = None,
    json: Json = False,
) -> None:
    """Compare a ledger with the gateways' files, and add the mismatches as cases. A repeat changes nothing."""
    from sendable.reconciliation import service

    def open_files(side: Side, paths: Sequence[Path], sheet: str | None, columns: list[str] | None) -> list[InputFile]:
        options = SavedMapping(
            columns=_split_pairs(columns),
            date_order=date_order,
            decimal_mark=decimal_mark,
            currency=input_parsing.parse_currency(currency),
            net_of_fees=net_of_fees and side == "settlement",
            amount_scope=ledger_amounts if side == "ledger" else None,
            values={value: _parse_class(name) for value, name in _split_pairs(classify).items()},
        )
        tables = [retry_with_password(partial(input_files.read_contents, path, sheet), password) for path in paths]
        files = [input_files.create_input_file(desk, side, contents) for contents in tables]
        for saved in (saved_mappings.get(side, SavedMapping()), options):
            validate_saved_headers([file.table for file in files], saved)
            files = [file.override_mapping(saved) for file in files]
        return files

    shell = shell_of(context, json)
    saved_mappings = read_mapping_file(mapping) if mapping else {}
    with ExitStack() as stack:
        # Nothing is created until the files have been read, so that a bad one leaves no new workspace behind.
        with shell.desk() if shell.path.exists() else nullcontext() as desk:
            request = service.RunRequest(
                input_files=[
                    *open_files("ledger", [ledger], ledger_sheet, ledger_column),
                    *open_files("settlement", settlement, settlement_sheet, settlement_column),
                ],
                rules=input_parsing.override_rules(
                    load_rules(desk),
                    lag=lag,
                    country=country,
                    days_off=day_off,
                    time_zone=time_zone,
                    fee_percent=fee_percent,
                    fee_fixed=fee_fixed,
                    retention_days=retention_days,
                ),
                default_currency=shell.policy().default_currency,
                as_of=input_parsing.parse_date(as_of) or date.today(),
                source=clean(source),
                accepted_questions=[ALL_QUESTIONS] if yes else [],
                replaced_runs=replaced_runs or [],
            )
            plan = stack.enter_context(_plan_with_questions(desk, request, will_save=not dry_run))
        if save_mapping:
            input_files.save_mappings(save_mapping, plan.request.input_files)
        notes = formatting.format_run_notes(plan.summary)
        if not dry_run:
            with shell.desk(create=True) as desk, progress_bar(tr("Saving…")) as on_progress:
                notes.append(brought_summary(service.save_run(desk, plan, on_progress, include_waiting=delayed)))
        for line in (*map(_describe_reading, plan.request.input_files), *plan.warnings):
            warn(line)
        _report_run(shell, plan, notes)


def _split_pairs(pairs: list[str] | None) -> dict[str, str]:
    return {name: value for name, _, value in (pair.rpartition("=") for pair in pairs or [])}


def _parse_class(name: str) -> Any:
    names = {keyword(class_name): class_name for class_name in formatting.get_class_labels()}
    if keyword(name) not in names:
        raise BadInputError(not_one_of(name, names.values()))
    return names[keyword(name)]


def _plan_with_questions(desk: Desk | None, request: RunRequest, *, will_save: bool) -> RunPlan:
    from sendable.reconciliation import service

    while True:
        try:
            with progress_bar(tr("Reconciling…")) as on_progress:
                return service.plan_run(desk, request, on_progress, will_save=will_save)
        except MissingColumnError as error:
            raise BadInputError(f"{error} (--{error.side}-column)") from None
        except QuestionError as question:
            answered_request = _ask_on_terminal(request, question) if sys.stdin.isatty() else None
            if answered_request is None:
                hint = tr("To go on anyway, add --yes.")
                raise BadInputError(
                    "\n".join(filter(None, [str(question), _get_option_hint(question), hint]))
                ) from None
            request = answered_request


def _get_option_hint(question: QuestionError) -> str:
    match question:
        case UnclassifiedValuesError():
            classes = ", ".join(formatting.get_class_labels())
            return tr("Add --classify VALUE=CLASS for each value. The classes are: {classes}.", classes=classes)
        case AmountScopeError():
            return tr("Add --ledger-amounts order, or --ledger-amounts row.")
        case CorrectedFileError():
            return tr("To replace that run, add --replace {run}.", run=question.run_number)
        case OtherSourceError():
            return tr("To use that source, give it as --source.")
    return ""


def _ask_on_terminal(request: RunRequest, question: QuestionError) -> RunRequest | None:
    """Return `request` with the user's answer to `question`, or None if they stop."""

    def override_mapping(file_index: int, answer: SavedMapping) -> RunRequest:
        files = list(request.input_files)
        files[file_index] = files[file_index].override_mapping(answer)
        return replace(request, input_files=files)

    warn(str(question))
    match question:
        case UnclassifiedValuesError():
            warn("\n".join(f"  {name}: {label}" for name, label in formatting.get_class_labels().items()))
            values = {value.value: _parse_class(typer.prompt(value.value, err=True)) for value in question.values}
            return override_mapping(question.file_index, SavedMapping(values=values))
        case AmountScopeError():
            is_total = typer.confirm(tr("The order's total"), default=None, err=True)
            return override_mapping(question.file_index, SavedMapping(amount_scope="order" if is_total else "row"))
        case CorrectedFileError() if typer.confirm(tr("Replace run {run}", run=question.run_number), err=True):
            return replace(request, replaced_runs=[*request.replaced_runs, question.run_number])
    if typer.confirm(tr("Go on anyway"), err=True):
        return replace(request, accepted_questions=[*request.accepted_questions, question.key])
    return None


def _describe_reading(input_file: InputFile) -> str:
    columns = zip(input_file.table.headers, input_file.mapping.columns, strict=True)
    pairs = ", ".join(f"{header}={meaning}" for header, meaning in columns if meaning != LEFT_OUT)
    return f"{' · '.join(filter(None, [input_file.name, input_file.table.sheet, input_file.layout.label]))}: {pairs}"


def _report_run(shell: Shell, plan: RunPlan, notes: list[str]) -> None:
    from sendable.reconciliation.engine.results import parse_explanation

    @cache
    def encode_evidence(key: str) -> str:
        return to_json(formatting.explain_result(parse_explanation(key))).decode()

    if shell.json:
        # DuckDB has written the facts as JSON, since a day before any settlement has a line for every order.
        for chunk in plan.iter_mismatch_facts():
            lines = [
                f'{{"id":{order_id}{facts},"evidence":{encode_evidence(key)}}}\n' for order_id, facts, key in chunk
            ]
            sys.stdout.write("".join(lines))
        warn("\n".join(notes))
    else:
        rows = [formatting.get_total_headers(), *formatting.format_totals(plan.summary, shell.policy()).values()]
        shell.report(None, *map("\t".join, rows), "", *notes)
