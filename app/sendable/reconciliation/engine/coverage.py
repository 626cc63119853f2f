"""The day through which each gateway's files have been read. An order can't be overdue after that day."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from sendable.language.text import keyword
from sendable.reconciliation.engine.connection import Connection
from sendable.reconciliation.engine.journal import ALL_KEYS
from sendable.reconciliation.layouts import find_gateway
from sendable.reconciliation.schemas import JournalFile

# A gateway with no file for this long is no longer in use, and orders that name no gateway stop waiting for it.
_INACTIVE_AFTER = timedelta(14)


def create_coverage_table(
    connection: Connection, files: Sequence[JournalFile], read_on: Mapping[int, date], as_of: date
) -> list[str]:
    """Create `coverage`, with a row for each gateway that a ledger names, and one named '' for the other orders.

    `read_on` has the as-of date of each file's latest run, by key. Return the gateways that are behind `as_of`.
    """
    settlement_files = [file for file in files if file.side == "settlement"]
    gateway_days: dict[str, date] = {}
    for file in settlement_files:
        gateway_days[file.gateway] = max(read_on[file.key], gateway_days.get(file.gateway, date.min))
    # A file of no known layout may be any gateway's.
    generic_day = gateway_days.pop("", date.min)
    active_days = {name: day for name, day in gateway_days.items() if as_of - day <= _INACTIVE_AFTER}
    covered_through = {"": max(generic_day, min(active_days.values(), default=as_of))}
    late_names = {name for name, day in active_days.items() if max(day, generic_day) < as_of}
    names = connection.fetch_column("SELECT DISTINCT gateway FROM journal WHERE is_ledger AND gateway IS NOT NULL")
    serving_keys = _find_serving_files(connection) if names else {}
    for name in names:
        days = [
            gateway_days[file.gateway] if file.gateway else read_on[file.key]
            for file in settlement_files
            if file.key in serving_keys.get(name, ()) or _is_named(file, name)
        ]
        if len(names) == 1:
            days.append(generic_day if find_gateway(name) else covered_through[""])
        covered_through[name] = max(days, default=date.min) if settlement_files else as_of
    rows = [(name, day, as_of) for name, day in covered_through.items()]
    connection.create_table("coverage", {"name": "VARCHAR", "covered_through": "DATE", "as_of": "DATE"}, rows)
    return sorted(late_names | {name for name in names if covered_through[name] < as_of})


def _is_named(file: JournalFile, name: str) -> bool:
    return file.gateway == name or (not file.gateway and keyword(name) in keyword(file.name))


def _find_serving_files(connection: Connection) -> dict[str, set[int]]:
    """Return, for each gateway that a ledger names, the files that have listed one of its orders."""
    serving_keys = defaultdict(set)
    for name, file_keys in connection.fetch_all(
        f"""
        SELECT DISTINCT name, {ALL_KEYS} FROM journal
        JOIN (SELECT order_id, gateway AS name FROM journal WHERE is_ledger AND gateway IS NOT NULL) USING (order_id)
        WHERE NOT is_ledger
        """
    ):
        serving_keys[name].update(file_keys)
    return serving_keys
