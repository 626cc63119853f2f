"""The checks on a compared run that raise a question or a warning."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from sendable.domain.errors import BadInputError, QuestionError
from sendable.files.table import bad_row
from sendable.language.translate import tr, trn
from sendable.reconciliation.engine.comparison import IN_GATEWAY, IN_LEDGER, IN_RUN_GATEWAY, IN_RUN_LEDGER
from sendable.reconciliation.engine.connection import Connection
from sendable.reconciliation.engine.journal import select_in_files
from sendable.reconciliation.layouts import get_gateway_label
from sendable.reconciliation.questions import Questions
from sendable.reconciliation.schemas import CorrectedFileError, JournalFile, OtherSourceError, RunSummary

# With fewer orders than this, any pattern may be chance.
_MIN_ORDER_COUNT = 20
_MIN_SHARED_RATIO = 0.05
# A file that repeats this much of an earlier one is meant to repeat all of it.
_REPEATED_RATIO = 0.9


def validate_results(connection: Connection) -> None:
    """Refuse an order that can't be judged: one that waits and has no date, or one that has no currency."""
    for condition, message in (
        ("cause = 'ledger_only' AND due IS NULL AND currency IS NOT NULL", tr("The payment's date is missing.")),
        ("cause IS NOT NULL AND currency IS NULL", None),
    ):
        if order_id := connection.fetch_value(f"SELECT min(order_id) FROM results WHERE {condition}"):
            for name, row_number in connection.fetch_all(
                "SELECT name, row_number FROM journal JOIN files USING (file_key) WHERE order_id = ? "
                "ORDER BY is_ledger DESC, file_key DESC, row_number LIMIT 1",
                order_id,
            ):
                raise bad_row(Path(name), row_number, message) if message else make_currency_error(name)


def make_currency_error(file_name: str) -> BadInputError:
    return BadInputError(tr("{file} doesn't say which currency it is in. Choose one (--currency).", file=file_name))


def check_overlap(connection: Connection, questions: Questions, run_files: Sequence[JournalFile]) -> None:
    """Ask if the files have hardly any order in common, or if most orders are short by their fee."""
    order_counts = dict(connection.fetch_all("SELECT flags, count(*) FROM order_totals GROUP BY flags"))

    def count_orders(*masks: int) -> int:
        return sum(count for flags, count in order_counts.items() if all(flags & mask for mask in masks))

    smaller_count, larger_count = sorted((count_orders(IN_RUN_LEDGER), count_orders(IN_RUN_GATEWAY)))
    shared_count = count_orders(IN_RUN_LEDGER | IN_RUN_GATEWAY, IN_LEDGER, IN_GATEWAY)
    if larger_count >= _MIN_ORDER_COUNT and shared_count < smaller_count * _MIN_SHARED_RATIO:
        ledger_id, gateway_id = connection.fetch_one(
            "SELECT min(order_id) FILTER (is_ledger), min(order_id) FILTER (NOT is_ledger) FROM journal "
            f"WHERE {select_in_files([file.key for file in run_files])}"
        )
        message = tr(
            "The files share only {shared:,} of {orders:,} order ids. The ledger's look like “{ours}”, and the "
            "settlement file's like “{theirs}”. Are these the right files, and the right columns?",
            shared=shared_count,
            orders=smaller_count,
            ours=ledger_id,
            theirs=gateway_id,
        )
        questions.ask(QuestionError(message, "overlap"))
    fee_count = connection.fetch_value("SELECT count(*) FROM items WHERE cause = 'fee' AND is_changed")
    if fee_count >= max(_MIN_ORDER_COUNT, shared_count / 2):
        message = tr(
            "{n:,} orders are short by exactly their fee. If the file's amounts are net of fees, say so under "
            "“Columns” (--net-of-fees). Make a case of each?",
            n=fee_count,
        )
        questions.ask(QuestionError(message, "net"))


def check_similar_ids(connection: Connection, questions: Questions) -> None:
    if not connection.fetch_value("SELECT count(*) FROM results WHERE cause = 'gateway_only'"):
        return
    loose_id = r"ltrim(regexp_replace(lower(order_id), '[^\pL\pN]', '', 'g'), '0')"
    for ledger_id, gateway_id in connection.fetch_all(
        f"""
        SELECT ours.order_id, theirs.order_id
        FROM (SELECT order_id, {loose_id} AS loose_id FROM results WHERE cause IN ('file_delay', 'ledger_only')) ours
        JOIN (SELECT order_id, {loose_id} AS loose_id FROM results WHERE cause = 'gateway_only') theirs USING (loose_id)
        ORDER BY 1, 2 LIMIT 1
        """
    ):
        questions.warnings.append(
            tr(
                "“{ours}” and “{theirs}” count as two orders. A spreadsheet may have changed one file's ids.",
                ours=ledger_id,
                theirs=gateway_id,
            )
        )


def check_awaited_files(connection: Connection, questions: Questions, late_gateways: Sequence[str]) -> None:
    if late_gateways and (
        order_count := connection.fetch_value("SELECT count(*) FROM results WHERE basis = 'awaiting_file'")
    ):
        questions.warnings.append(
            trn(
                "{n} order is past its due date, and waits for a file from: {gateways}.",
                "{n} orders are past their due date, and wait for a file from: {gateways}.",
                order_count,
                gateways=", ".join(map(get_gateway_label, late_gateways)),
            )
        )


def check_other_sources(connection: Connection, questions: Questions, open_id_tables: Mapping[str, str]) -> None:
    """Ask about one-sided orders that are open items of another source. `open_id_tables` has each source's table."""
    for source, table in open_id_tables.items():
        order_count, order_id = connection.fetch_one(
            f"""
            SELECT count(*), min(order_id) FROM results JOIN items USING (order_id) JOIN {table} other USING (order_id)
            WHERE items.is_changed AND items.closed_as IS NULL AND NOT (has_ledger AND has_gateway)
            """
        )
        if order_count:
            message = trn(
                "{n} order of these files, “{id}”, is an open item of the source “{source}”. "
                "Do the files belong to that source?",
                "{n} orders of these files, such as “{id}”, are open items of the source “{source}”. "
                "Do the files belong to that source?",
                order_count,
                id=order_id,
                source=source or tr("(no name)"),
            )
            questions.ask(OtherSourceError(message, source))


def check_corrected_files(
    connection: Connection, questions: Questions, run: RunSummary, earlier_runs: Sequence[RunSummary]
) -> None:
    """Ask about a settlement file that covers an earlier one's period and lacks some of its rows."""
    earlier_files = {file.key: (earlier, file) for earlier in reversed(earlier_runs) for file in earlier.journal_files}
    run_keys = [file.key for file in run.journal_files]
    for file in run.journal_files:
        if file.side != "settlement" or file.key in earlier_files or not (file.first_day and file.last_day):
            continue
        # The most recent file that this one overlaps is enough: an older one's rows were checked against it.
        for earlier_key, (earlier_run, earlier) in sorted(earlier_files.items(), reverse=True):
            if (
                earlier.side != "settlement"
                or earlier.gateway != file.gateway
                or not (earlier.first_day and earlier.last_day)
            ):
                continue
            is_same_period = (earlier.first_day, earlier.last_day) == (file.first_day, file.last_day)
            is_same_download = (earlier.name, earlier_run.as_of) == (file.name, run.as_of)
            covers_period = file.first_day <= earlier.first_day and earlier.last_day <= file.last_day
            is_within_period = earlier.first_day <= file.first_day and file.last_day <= earlier.last_day
            if earlier_key in run_keys or not (covers_period or is_within_period or is_same_download):
                continue
            shared_count, missing_count, order_id = _count_repeated_rows(connection, earlier_key, run_keys)
            is_repeat = shared_count >= _REPEATED_RATIO * (shared_count + missing_count)
            if (
                shared_count
                and missing_count
                and (is_same_period or is_repeat or (is_same_download and not covers_period))
            ):
                message = tr(
                    "{file} covers the same period as {earlier} in run {run}, and lacks or changes {n:,} of its rows, "
                    "such as that of “{id}”. Is it a corrected file that replaces that one?",
                    n=missing_count,
                    id=order_id,
                    file=file.name,
                    earlier=earlier.name,
                    run=earlier_run.number,
                )
                questions.ask(CorrectedFileError(message, earlier_run.number))
            if shared_count:
                break


def _count_repeated_rows(connection: Connection, earlier_key: int, run_keys: Sequence[int]) -> tuple[int, int, str]:
    """Return how many of an earlier file's transactions the run's files repeat and lack, and a lacking order."""
    in_earlier, in_run = select_in_files([earlier_key]), select_in_files(run_keys)
    shared_count, missing_count, order_id = connection.fetch_one(
        f"""
        SELECT sum(least(earlier_count, run_count)), sum(greatest(earlier_count - run_count, 0)),
            min(order_id) FILTER (earlier_count > run_count)
        FROM (
            SELECT order_id, count(*) FILTER ({in_earlier}) AS earlier_count, count(*) FILTER ({in_run}) AS run_count
            FROM journal WHERE NOT is_ledger AND exclusion IS NULL AND ({in_earlier} OR {in_run})
            GROUP BY order_id, reference, amount
        )
        """
    )
    return shared_count or 0, missing_count or 0, order_id
