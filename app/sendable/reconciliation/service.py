"""Reconciling a day: planning a run, which changes nothing, and then saving it, all or nothing."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import date
from itertools import combinations, islice
from typing import Self

from sendable.domain.errors import BadInputError, OutdatedError
from sendable.domain.orders import Mismatch
from sendable.domain.progress import Progress, unwatched
from sendable.domain.records import Brought
from sendable.language.formats import minor_digits
from sendable.language.translate import tr
from sendable.reconciliation import repository
from sendable.reconciliation.business_calendar import BusinessCalendar, validate_rules
from sendable.reconciliation.engine import results, sanity_checks
from sendable.reconciliation.engine.transaction_table import TransactionTable
from sendable.reconciliation.input_files import InputFile, remember_answers
from sendable.reconciliation.mapping import validate_mapping
from sendable.reconciliation.questions import Questions
from sendable.reconciliation.runs import find_run
from sendable.reconciliation.schemas import (
    MATCHES_SEARCH_SQL,
    MAX_FILES_PER_RUN,
    MAX_LISTED_ROWS,
    Exclusion,
    JournalFile,
    OrderResult,
    Rules,
    Run,
    RunSummary,
    TransactionRow,
    make_file_key,
)
from sendable.reconciliation.workspace_journal import WorkspaceJournal
from sendable.workflows.desk import Desk

# A policy that has these causes is one for payments.
_PAYMENT_CAUSES = {"file_delay", "duplicate", "gateway_only", "ledger_only", "unexplained"}


@dataclass(frozen=True, slots=True, kw_only=True)
class RunRequest:
    input_files: Sequence[InputFile]
    rules: Rules
    default_currency: str
    as_of: date = field(default_factory=date.today)
    source: str = ""
    accepted_questions: Collection[str] = ()
    """The keys of the questions to which the user has said "go on"."""
    replaced_runs: Sequence[int] = ()
    """The numbers of the runs to undo together with this one."""


@dataclass(frozen=True, slots=True)
class RunPlan:
    """A compared run. It holds the journal in memory until it is closed."""

    request: RunRequest
    summary: RunSummary
    warnings: list[str]
    is_repeat: bool
    """The files are already in the journal, and no item changes."""
    deletes_expired_orders: bool
    journal: WorkspaceJournal

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.journal.close()

    def list_orders(self, cause: Mismatch | None, search_text: str = "") -> list[OrderResult]:
        """Return the first `MAX_LISTED_ROWS` orders with `cause`, or that match if it is None."""
        order_ids = self.journal.connection.fetch_column(
            f"""
            FROM ({results.select_run_orders(cause, self.summary.journal_files)})
            WHERE ? = '' OR order_id IN (SELECT order_id FROM journal WHERE {MATCHES_SEARCH_SQL})
            ORDER BY order_id LIMIT {MAX_LISTED_ROWS}
            """,
            search_text,
            search_text,
        )
        return list(self.journal.describe_orders(self.journal.select_orders(order_ids)))

    def list_order_rows(self, order_id: str) -> list[TransactionRow]:
        return self.journal.list_order_rows(order_id)

    def list_excluded_rows(self, exclusion: Exclusion, search_text: str = "") -> list[TransactionRow]:
        rows = results.iter_excluded_rows(self.journal.connection, self.summary.journal_files, exclusion, search_text)
        return list(islice(rows, MAX_LISTED_ROWS))

    def iter_mismatch_facts(self) -> Iterator[list[tuple[str, str, str]]]:
        return results.iter_fact_members(self.journal.connection, "run_results")


def plan_run(
    desk: Desk | None, request: RunRequest, on_progress: Progress = unwatched, *, will_save: bool = True
) -> RunPlan:
    """Compare the files with the journal of `request.source`. Without a `desk` the journal is empty."""
    _validate_request(desk, request)
    questions = Questions(request.accepted_questions)
    questions.ask_about_sides(request.input_files)
    questions.warnings += [warning for input_file in request.input_files for warning in input_file.table.warnings]
    journal = WorkspaceJournal(desk, request.source, on_progress)
    try:
        return _compare_run(desk, request, journal, questions, will_save=will_save)
    except BaseException:
        journal.close()
        raise


def save_run(desk: Desk, plan: RunPlan, on_progress: Progress = unwatched, *, include_waiting: bool = False) -> Brought:
    """Store the run, and make cases of its mismatches. One that is not yet due waits, unless `include_waiting`."""
    workspace, journal = desk.workspace, plan.journal
    journal.connection.on_progress = on_progress
    with desk.transaction() as user:
        version = repository.get_version(workspace)
        if version != (journal.version or (None,) * len(version)):
            raise OutdatedError(tr("The open items have just changed in another window. Reconcile again."))
        remember_answers(desk, plan.request.input_files)
        for run in journal.undone_runs:
            repository.insert_undo(workspace, run, user.id)
        if not plan.is_repeat:
            repository.insert_run(workspace, journal.source, plan.summary, user.id)
        summary = journal.update_cases(desk, user.id, "SELECT order_id FROM run_results" if include_waiting else None)
        if plan.is_repeat and repository.get_version(workspace) == version:
            return summary
        if plan.deletes_expired_orders:
            journal.delete_expired_orders(
                desk, plan.request.rules, make_file_key(plan.summary.as_of, plan.summary.number, 0)
            )
        journal.save(desk)
    return summary


def _validate_request(desk: Desk | None, request: RunRequest) -> None:
    validate_rules(request.rules)
    if desk and not desk.policy.causes.keys() >= _PAYMENT_CAUSES:
        raise BadInputError(tr("Reconciling needs a policy for payments, and this workspace's has other causes."))
    if len(request.input_files) > MAX_FILES_PER_RUN:
        raise BadInputError(tr("A run takes at most {limit} files.", limit=MAX_FILES_PER_RUN))
    for first, second in combinations(request.input_files, 2):
        if (
            first.side != second.side
            and first.table.path.samefile(second.table.path)
            and first.table.sheet == second.table.sheet
        ):
            raise BadInputError(tr("The ledger and the settlement file are the same file."))
    for input_file in request.input_files:
        mapping = input_file.mapping
        validate_mapping(input_file.side, input_file.table, mapping)
        if mapping.net_of_fees and "fee" not in mapping.columns and not request.rules.has_fee_rule:
            raise BadInputError(tr("Amounts that are net of fees need a fee column, or a fee rule (--fee-percent)."))


def _compare_run(
    desk: Desk | None, request: RunRequest, journal: WorkspaceJournal, questions: Questions, *, will_save: bool
) -> RunPlan:
    connection, input_files = journal.connection, request.input_files
    replaced_runs = [find_run(desk, number, request.source) for number in request.replaced_runs]
    known_files = {file.digest: file for run in journal.runs for file in run.summary.journal_files}
    with ThreadPoolExecutor(1) as executor:
        needs_digests = will_save or bool(known_files)
        digests = executor.map(_compute_digest, input_files) if needs_digests else map(str, range(len(input_files)))
        # The holidays will most likely be needed, and can load while DuckDB reads.
        executor.submit(BusinessCalendar(request.rules).compute_due_date, request.as_of, request.default_currency)
        tables = _read_files(journal, request, questions)
    is_far_future = questions.ask_about_as_of(request.as_of, [table.last_day for table in tables])
    run_number = repository.get_next_run_number(desk.workspace) if desk else 1
    files: dict[str, JournalFile] = {}
    file_rows = []
    for index, (table, digest) in enumerate(zip(tables, digests, strict=True)):
        if digest not in files:
            # A file that is read again keeps its key, so that an old snapshot doesn't become the latest.
            key = known_files[digest].key if digest in known_files else make_file_key(request.as_of, run_number, index)
            files[digest] = _describe_file(table, key, digest, request.rules)
            file_rows.append(table.get_rows(key))
    carried_files = _list_carried_files(replaced_runs, files)
    journal.undo_runs(replaced_runs, [file.key for file in carried_files])
    journal.journal.remove_files([file.key for digest, file in files.items() if digest in known_files])
    journal.journal.add_rows(file_rows, journal.is_erased)
    run_files, earlier_runs = [*files.values(), *carried_files], [run.summary for run in journal.runs]
    run = RunSummary(as_of=request.as_of, number=run_number, journal_files=run_files, rules=request.rules)
    sanity_checks.check_corrected_files(connection, questions, run, earlier_runs)
    journal.compare(run)
    sanity_checks.validate_results(connection)
    if not files.keys() <= known_files.keys():
        sanity_checks.check_other_sources(connection, questions, _load_other_open_items(desk, journal))
        sanity_checks.check_overlap(connection, questions, run_files)
    sanity_checks.check_similar_ids(connection, questions)
    sanity_checks.check_awaited_files(connection, questions, journal.comparison.late_gateways)
    is_repeat = (
        all(known_files.get(digest) == file for digest, file in files.items())
        and any(earlier_run.as_of >= request.as_of for earlier_run in earlier_runs)
        and not (replaced_runs or connection.fetch_value("SELECT bool_or(is_changed) FROM items"))
    )
    # A mistyped date must not delete the history that undoing its run needs.
    return RunPlan(
        request, results.summarize_run(connection, run), questions.warnings, is_repeat, not is_far_future, journal
    )


def _list_carried_files(replaced_runs: Sequence[Run], new_files: dict[str, JournalFile]) -> list[JournalFile]:
    """Return the files of `replaced_runs` that none of `new_files`, which are by digest, stands in for."""

    def is_replaced(old: JournalFile, new: JournalFile) -> bool:
        if (old.side, old.gateway) != (new.side, new.gateway):
            return False
        if old.name == new.name or not (old.first_day and old.last_day and new.first_day and new.last_day):
            return True
        if old.side == "ledger":
            return new.first_day <= old.first_day and old.last_day <= new.last_day
        return new.first_day <= old.last_day and old.first_day <= new.last_day

    carried_files = {
        file.key: file.model_copy(update={"read_on": file.read_on or run.summary.as_of})
        for run in replaced_runs
        for file in run.summary.journal_files
        if file.digest not in new_files and not any(is_replaced(file, new_file) for new_file in new_files.values())
    }
    return list(carried_files.values())


def _read_files(journal: WorkspaceJournal, request: RunRequest, questions: Questions) -> list[TransactionTable]:
    connection = journal.connection
    tables = [TransactionTable(connection, file, index, questions) for index, file in enumerate(request.input_files)]
    # A file that names no currency has the other files', or else the journal's. With several, each order's decides.
    currencies = set[str]().union(*(table.amounts.currencies for table in tables))
    currencies = currencies or set(
        connection.fetch_column("SELECT DISTINCT currency FROM journal WHERE currency IS NOT NULL")
    )
    default_currency = None if len(currencies) > 1 else min(currencies, default=request.default_currency)
    calendar = BusinessCalendar(request.rules)
    for table in tables:
        if not currencies and table.amounts.has_decimals and not minor_digits(request.default_currency):
            raise sanity_checks.make_currency_error(table.input_file.name)
        table.create_rows(calendar, default_currency)
    return tables


def _describe_file(table: TransactionTable, key: int, digest: str, rules: Rules) -> JournalFile:
    input_file = table.input_file
    return JournalFile(
        key=key,
        name=input_file.name,
        side=input_file.side,
        digest=digest,
        layout=input_file.layout.name,
        lists_transactions=input_file.side == "ledger" and "kind" in input_file.mapping.columns,
        gateway=input_file.layout.gateway,
        first_day=table.first_day,
        last_day=table.last_day,
        first_payment_day=table.first_payment_day,
        is_net_of_fees=input_file.mapping.net_of_fees,
        fee_percent=rules.fee_percent,
        fee_fixed=rules.fee_fixed,
        mapping_digest=hashlib.sha256(input_file.mapping.model_dump_json().encode()).hexdigest()[:16],
    )


def _compute_digest(input_file: InputFile) -> str:
    table = input_file.table
    try:
        with table.path.open("rb") as content:
            digest = hashlib.file_digest(content, "sha256")
    except OSError as error:
        raise BadInputError(tr("{file} can't be read: {reason}", file=table.path, reason=error.strerror)) from None
    digest.update(f"{input_file.side} {table.sheet}".encode())
    return digest.hexdigest()[:32]


def _load_other_open_items(desk: Desk | None, journal: WorkspaceJournal) -> dict[str, str]:
    """Create a table of the open items' order ids for each other source, and return the tables' names."""
    if desk is None:
        return {}
    tables = {}
    other_sources = [source for source in repository.list_sources(desk.workspace) if source != journal.source]
    for index, source in enumerate(other_sources):
        tables[source] = name = f"other_items_{index}"
        journal.connection.create_order_id_table(name, repository.list_stored_order_ids(desk.workspace, source))
        if body := repository.load_journal_part(desk.workspace, source, "items"):
            sql = (
                f"CREATE OR REPLACE TABLE {name} AS FROM {name} UNION SELECT order_id FROM read_parquet(?) "
                "WHERE closed_as IS NULL"
            )
            journal.connection.load_parquet(sql, body)
    return tables
