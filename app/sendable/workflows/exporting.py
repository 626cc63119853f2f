"""Exporting the finished reviews, a row each, and in a workbook the figures beside them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from sendable.domain.errors import BadInputError
from sendable.domain.progress import Progress, unwatched
from sendable.files.replacing import replacing
from sendable.files.write_table import Column, Sheet, write_rows
from sendable.language.translate import tr
from sendable.store import figures
from sendable.workflows.desk import Desk
from sendable.workflows.door import exports
from sendable.workflows.door.figures import catch_up
from sendable.workflows.outside_log import log_sheet, require_exportable
from sendable.workflows.review_columns import finding_columns
from sendable.workflows.review_rows import Piece, Wanted, review_pieces
from sendable.workflows.second_process import produced

if TYPE_CHECKING:
    from sendable.workflows.reports.report import Report
    from sendable.workflows.reports.trials import Scope

# From this many reviews on, a second process reads and masks while this one writes.
SHARED_FROM = 3000


def export_reviews(desk: Desk, path: Path, *, personal: bool = False, progress: Progress = unwatched) -> int:
    """Write a lead's export of everyone's reviews, which is an exposure, or anyone else's of their own.

    In a workbook they are the first sheet, where a program looks for them.
    """
    require_exportable(desk, path, personal=personal)
    is_workbook = path.suffix.lower() == ".xlsx"
    has_figures = is_workbook and desk.person.is_lead
    is_long = figures.count_outcomes(desk.workspace) >= SHARED_FROM
    with replacing(path) as file:
        if has_figures:
            # Before the second process starts, since this holds the lock.
            catch_up(desk, progress)
        with produced(desk, review_pieces, Wanted(personal, is_workbook), Piece, is_long=is_long) as pieces:
            summary, others = _figure_sheets(desk, _report(desk, None, progress), personal) if has_figures else ([], [])
            total, reviews, findings = _review_sheets(pieces, progress)
            if is_workbook:
                _write_workbook(desk, file, [reviews, *summary, findings, *others], personal)
            else:
                write_rows(file, reviews.name, reviews.columns, reviews.rows)
    return total


def export_report(
    desk: Desk, path: Path, scope: Scope, *, personal: bool = False, progress: Progress = unwatched
) -> int:
    """Write the workbook of a report: its summary first, and only its reviews. It is an exposure to those."""
    if path.suffix.lower() != ".xlsx":
        raise BadInputError(tr("{file} must end in one of: {endings}.", file=path.name, endings=".xlsx"))
    require_exportable(desk, path, personal=personal)
    with replacing(path) as file:
        report = _report(desk, scope, progress)
        numbers = report.filtered.numbers()
        wanted = Wanted(personal, in_words=True, numbers=numbers)
        with produced(desk, review_pieces, wanted, Piece, is_long=len(numbers) >= SHARED_FROM) as pieces:
            summary, others = _figure_sheets(desk, report, personal)
            total, reviews, findings = _review_sheets(pieces, progress)
            _write_workbook(desk, file, [*summary, reviews, findings, *others], personal)
    return total


def _report(desk: Desk, scope: Scope | None, progress: Progress) -> Report:
    # numpy is loaded only for a workbook.
    from sendable.workflows.reports.report import Report
    from sendable.workflows.reports.trials import Scope, load_figures

    return Report(load_figures(desk, progress), scope or Scope())


def _figure_sheets(desk: Desk, report: Report, personal: bool) -> tuple[list[Sheet], list[Sheet]]:
    """Return the summary, and the sheets that follow the findings."""
    from sendable.workflows.reports.sheets import models_sheet, reviewers_sheet, summary_sheet, trend_sheet

    others = [models_sheet(report), reviewers_sheet(report), trend_sheet(report)]
    return [summary_sheet(desk, report, personal=personal)], others


def _review_sheets(pieces: Iterator[Piece], progress: Progress) -> tuple[int, Sheet, Sheet]:
    """Return how many reviews there are, their sheet, and that of the findings, which fills as theirs is read."""
    first = next(pieces)
    packed: list[bytes] = []

    def rows() -> Iterator[list[Any]]:
        done = 0
        for piece in chain([first], pieces):
            progress(done, first.total)
            done += len(piece.rows)
            packed.append(piece.findings)
            yield from piece.rows

    findings = chain.from_iterable(map(msgspec.msgpack.decode, packed))
    return first.total, Sheet(tr("Reviews"), first.columns, rows()), Sheet(tr("Findings"), finding_columns(), findings)


def _write_workbook(desk: Desk, file: Path, sheets: list[Sheet], personal: bool) -> None:
    from sendable.files.write_workbook import write_workbook
    from sendable.workflows.arena.vote_sheet import votes_sheet

    log = log_sheet(desk, exports.readable_log(desk), personal=personal, in_words=True)
    sheets = [*sheets, log, votes_sheet(desk)]
    write_workbook(file, [*sheets, _explanations(sheets)])


def _explanations(sheets: list[Sheet]) -> Sheet:
    found_on = defaultdict(list)
    for sheet in sheets:
        for column in sheet.columns:
            found_on[column.title, column.about].append(sheet.name)
    columns = [Column(title, title, "long") for title in (tr("Column"), tr("Meaning"), tr("Sheet"))]
    return Sheet(tr("Columns"), columns, [[*column, ", ".join(names)] for column, names in found_on.items()])
