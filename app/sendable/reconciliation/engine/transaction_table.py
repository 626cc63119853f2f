"""Turning one file's rows into typed transactions, in the journal's columns."""

from datetime import date

from sendable.files.cases import refuse_scaled_amounts
from sendable.language.text import keyword
from sendable.language.translate import tr, trn
from sendable.reconciliation.business_calendar import BusinessCalendar
from sendable.reconciliation.classification import UNCLASSIFIED, RowClassifier
from sendable.reconciliation.engine.amount_parsing import AmountParser
from sendable.reconciliation.engine.connection import MONEY_TYPE, Connection, quote_text
from sendable.reconciliation.engine.date_parsing import create_date_tables, find_period
from sendable.reconciliation.engine.item_rows import combine_item_rows
from sendable.reconciliation.engine.journal import IS_SELECTED, FileRows
from sendable.reconciliation.engine.row_classification import (
    create_class_table,
    find_unclassified_values,
    normalize_details,
    normalize_order_ids,
)
from sendable.reconciliation.engine.staging_table import EMPTY_ROW, StagingTable
from sendable.reconciliation.engine.total_rows import validate_totals
from sendable.reconciliation.input_files import InputFile
from sendable.reconciliation.layouts import list_header_keys
from sendable.reconciliation.mapping import DATE_MEANINGS, DETAIL_MEANINGS
from sendable.reconciliation.questions import Questions

_MISSING_AMOUNT = "missing_amount"
# Marks where a condition on the order id goes. DuckDB would apply one outside only after typing every row.
_ORDER_FILTER = "true /* order filter */"
# A bigger file's rows are typed by each query that reads them, for only the columns and orders that it needs.
_MAX_MATERIALIZED_ROWS = 100_000


class TransactionTable:
    """One file's transactions. It is built in two steps, since a file may take its currency from another."""

    def __init__(self, connection: Connection, input_file: InputFile, file_index: int, questions: Questions) -> None:
        self.input_file, self.name = input_file, f"transactions_{file_index}"
        self._connection, self._mapping, self._questions = connection, input_file.mapping, questions
        self._is_ledger = input_file.side == "ledger"
        self._staging = staging = StagingTable(connection, input_file, file_index)
        classifier = RowClassifier(input_file)
        self._from_sql = (
            f"(SELECT rowid AS row_index, {staging.row_number_sql} AS file_row_number, "
            f"{staging.origin_sql} AS row_origin, * FROM {staging.name} WHERE {_ORDER_FILTER})"
        )
        if classifier.column_indexes:
            create_class_table(staging, classifier)
            columns = ", ".join(f"c{index}" for index in classifier.column_indexes)
            self._from_sql = f"SELECT * FROM {self._from_sql} JOIN {staging.name}_classes USING ({columns})"
        else:
            names = ("class", "class_exclusion", "status", "named_gateway")
            self._from_sql = f"SELECT *, {', '.join(f'NULL::VARCHAR AS {n}' for n in names)} FROM {self._from_sql}"
        self._has_classes = bool(classifier.column_indexes)
        normalize_order_ids(staging)
        refuse_scaled_amounts(input_file.table, set())
        self.amounts = AmountParser(staging)
        validate_totals(staging, self.amounts, self._from_sql)
        if self._has_classes:
            values = find_unclassified_values(staging, classifier, self._get_signed_amount_sql())
            questions.ask_about_values(input_file, file_index, values)
        self.first_day: date | None = None
        self.last_day: date | None = None
        self.first_payment_day: date | None = None
        self._constants: dict[str, str] = {}
        self._query = ""
        self._currencies: set[str | None] = set()

    def create_rows(self, calendar: BusinessCalendar, default_currency: str | None) -> None:
        """Create the table `name`. `default_currency` is for a file that names none."""
        staging, connection = self._staging, self._connection
        normalize_details(staging)
        currency = min(self.amounts.currencies, default=default_currency)
        date_cells = create_date_tables(staging, calendar, currency or "")
        self.first_day, self.last_day, self.first_payment_day = find_period(staging)
        parsed_rows_sql = self._build_parsed_rows_sql(date_cells)
        rows_sql = combine_item_rows(staging, parsed_rows_sql, self._questions) if self._is_ledger else None
        rows_sql = rows_sql or f"SELECT *, false AS is_item, false AS refunds_shipping FROM ({parsed_rows_sql})"
        columns = self._select_columns()
        self._constants = {"is_ledger": str(self._is_ledger), "refunded": f"0::{MONEY_TYPE}", "fee": f"0::{MONEY_TYPE}"}
        self._constants["currency"] = quote_text(currency)
        self._constants["gateway"] = quote_text(self.input_file.layout.gateway or None)
        self._constants = {name: sql for name, sql in self._constants.items() if name not in columns}
        self._currencies = {None} if "currency" in columns else {currency}
        selection = ", ".join(f"{sql} AS {name}" for name, sql in columns.items())
        self._query = f"SELECT {selection} FROM ({self._build_typed_rows_sql(rows_sql)})"
        if staging.row_count <= _MAX_MATERIALIZED_ROWS:
            connection.execute(f"CREATE TABLE {self.name} AS {self._query}")
            self._query = f"FROM {self.name}"
        self._validate_rows()
        self._check_net_amounts()

    def get_rows(self, file_key: int) -> FileRows:
        """Return the queries for the rows. They leave out the columns that the file can't fill."""
        constants = self._constants | {"file_key": f"{file_key}::BIGINT"}
        selection = f"SELECT *, {', '.join(f'{sql} AS {name}' for name, sql in constants.items())}"
        is_selected = IS_SELECTED.format(order_id=self._staging.get_cell_sql("order_id"))
        if _ORDER_FILTER in self._query:
            selected_query = self._query.replace(_ORDER_FILTER, is_selected)
        else:
            selected_query = f"{self._query} WHERE {IS_SELECTED.format(order_id='order_id')}"
        return FileRows(f"{selection} FROM ({self._query})", f"{selection} FROM ({selected_query})", self._currencies)

    def _get_signed_amount_sql(self) -> str:
        amount = self.amounts.get_amount_sql("amount")
        if "direction" in self._mapping.columns:
            direction = self._staging.get_cell_sql("direction")
            amount = f"if(lower(trim({direction})) IN ('dr', 'debit', '출금'), -abs({amount}), {amount})"
        return amount

    def _is_amount_net_of_refunds(self) -> bool:
        """Return whether the amount's column is the one that the layout has for what remains after refunds."""
        header = self.input_file.table.headers[self._mapping.columns.index("amount")]
        names = self.input_file.layout.columns.get("remaining_amount", []) if self.input_file.layout.name else []
        return not list_header_keys(header).isdisjoint(map(keyword, names))

    def _has_own_fee_currency_sql(self) -> str:
        if "net_currency" not in self._mapping.columns or not self.amounts.currencies:
            return "true"
        return f"upper(trim({self._staging.get_cell_sql('net_currency')})) IN ('', {self.amounts.currency_sql})"

    def _build_parsed_rows_sql(self, date_cells: dict[str, str]) -> str:
        staging, amounts, mapping = self._staging, self.amounts, self._mapping

        def join_cells(meaning: str) -> str:
            cells = [f"nullif(c{index}, '')" for index in mapping.find_columns(meaning)] or ["NULL::VARCHAR"]
            if len(cells) > 1 and meaning in ("reference", "other_reference"):
                return f"nullif(concat_ws(', ', {', '.join(cells)}), '')"
            return f"coalesce({', '.join(cells)})"

        texts = (*DETAIL_MEANINGS, "reference", "other_reference")
        days = (f"{f'{m}_days.day' if m in date_cells else 'NULL::DATE'} AS {m}_day" for m in DATE_MEANINGS)
        joins = (f"LEFT JOIN {staging.name}_{m} {m}_days ON {m}_days.cell = {sql}" for m, sql in date_cells.items())
        # Gateways differ on the fee's sign, and ledgers on the cancelled amount's.
        return f"""
            SELECT row_index, file_row_number, row_origin, class, status, named_gateway,
                coalesce(exclusion, class_exclusion) AS exclusion,
                if(exclusion IN ('total', 'note', 'no_order'), NULL, nullif({staging.get_cell_sql("order_id")}, ''))
                    AS order_id,
                {self._get_signed_amount_sql()} AS amount,
                abs({amounts.get_sum_sql("cancelled_amount")}) AS cancelled,
                {amounts.get_amount_sql("remaining_amount")} AS remaining,
                {amounts.get_sum_sql("shipping")} AS shipping, {amounts.get_amount_sql("item_amount")} AS item_amount,
                if({self._has_own_fee_currency_sql()}, abs({amounts.get_sum_sql("fee")}), 0) AS fee,
                {amounts.currency_sql} AS currency,
                abs({amounts.get_amount_sql("presentment_amount")}) AS presentment_amount,
                nullif(upper(trim({staging.get_cell_sql("presentment_currency")})), '') AS presentment_currency,
                {"date_days.minute" if "date" in date_cells else "NULL::TINYINT"} AS minute,
                {self._is_amount_net_of_refunds()} AS is_net_of_refunds,
                {", ".join(days)}, {", ".join(f"{join_cells(meaning)} AS {meaning}" for meaning in texts)}
            FROM ({self._from_sql}) {" ".join(joins)} WHERE exclusion IS DISTINCT FROM '{EMPTY_ROW}'
        """

    def _build_typed_rows_sql(self, rows_sql: str) -> str:
        layout, is_ledger = self.input_file.layout, self._is_ledger
        is_signed, lists_purchases = layout.signs != "unsigned", layout.signs == "account"
        is_unpaid = layout.undated_is_unpaid and "date" in self._mapping.columns
        # A cancellation date is a status too. Where refunds have amounts of their own, it says nothing of how much.
        is_dated_cancellation = "cancelled_on_day IS NOT NULL AND " + (
            "coalesce(class = 'payment', true)" if is_ledger else "class IS NULL"
        )
        states_refunds = self.amounts.has_negatives or self._has_classes or "cancelled_amount" in self._mapping.columns
        dated_class = "partly_cancelled" if states_refunds else "cancelled"
        # A ledger only shows payments and refunds: it is the gateway that decides a chargeback.
        gateway_kinds = f"""
            WHEN class = 'chargeback' THEN if({is_signed} AND signed_amount > 0, 'chargeback_reversal', 'chargeback')
            WHEN class = 'disputed' THEN if(signed_amount < 0, 'chargeback', 'disputed_payment')
            WHEN class IN ('chargeback_reversal', 'refund_reversal', 'payment_reversal') THEN class
            WHEN class = 'refund' AND {is_signed} AND signed_amount > 0 THEN 'refund_reversal'
        """
        return f"""
            WITH debit_rows AS (
                SELECT *, (cancelled > 0 AND NOT is_net_of_refunds AND (class = 'refund' OR coalesce(amount, 0) = 0))
                    IS TRUE AS is_debit
                FROM ({rows_sql})
            ), signed_rows AS (
                SELECT * REPLACE (if({is_dated_cancellation}, '{dated_class}', class) AS class),
                    if(is_debit, -cancelled, coalesce(amount, 0)) AS signed_amount,
                    CASE WHEN is_debit OR is_item OR amount < 0 THEN 0 WHEN cancelled > 0 THEN cancelled
                        ELSE greatest(amount - remaining, 0) END AS stated_refund
                FROM debit_rows
            ), typed_rows AS (
                SELECT *, CASE
                    WHEN is_item THEN 'item'
                    WHEN amount IS NULL AND cancelled = 0 AND exclusion IS NULL
                        AND NOT ({is_ledger} AND class IS NOT DISTINCT FROM 'cancelled') THEN '{_MISSING_AMOUNT}'
                    WHEN class = '{UNCLASSIFIED}' THEN class
                    {"" if is_ledger else gateway_kinds}
                    WHEN signed_amount < 0 OR class IN ('refund', 'payment_reversal') THEN 'refund'
                    WHEN stated_refund > 0 OR coalesce(class, '') NOT IN ('cancelled', 'partly_cancelled')
                        THEN 'payment'
                    WHEN {is_ledger} AND (signed_amount = 0 OR (is_net_of_refunds AND class = 'partly_cancelled'))
                        THEN 'reduced_payment'
                    ELSE if(class = 'cancelled', 'cancellation', 'partial_cancellation')
                END AS kind FROM signed_rows
            )
            SELECT *,
                coalesce(exclusion, CASE
                    WHEN {lists_purchases} AND class IN ('payment', 'refund') AND signed_amount != 0
                        AND (class = 'payment') = (signed_amount < 0) THEN 'purchase'
                    WHEN {is_unpaid} AND date_day IS NULL AND class IS NULL AND kind IN ('payment', 'item')
                        THEN 'unpaid'
                END) AS row_exclusion,
                abs(signed_amount) + shipping + if(is_net_of_refunds, stated_refund, 0)
                    + if({self._mapping.net_of_fees}, fee, 0) AS gross_amount,
                if({is_ledger} AND kind = 'cancellation', signed_amount, stated_refund)
                    + if(refunds_shipping AND cancelled = 0, shipping, 0) AS refunded,
                (presentment_currency != currency AND presentment_amount IS NOT NULL) IS TRUE AS is_converted,
                kind IN ('refund', 'chargeback') OR (NOT {is_ledger} AND kind LIKE '%cancellation') AS is_refund_row
            FROM typed_rows
        """

    def _select_columns(self) -> dict[str, str]:
        """Return the SQL for each journal column that this file can fill."""
        meanings = set(self._mapping.columns)
        columns = {
            "row_number": "file_row_number",
            "order_id": "order_id",
            "kind": "kind",
            "exclusion": "row_exclusion",
        }
        columns["amount"] = f"gross_amount::{MONEY_TYPE}"
        columns["day"] = "coalesce(if(is_refund_row, cancelled_on_day, NULL), date_day, ordered_on_day)"
        optional_columns = {
            "origin": ("row_origin", bool(self.input_file.table.origins)),
            "refunded": (
                f"refunded::{MONEY_TYPE}",
                self._has_classes or meanings & {"cancelled_amount", "remaining_amount", "cancelled_on"},
            ),
            "fee": (f"if(is_converted, 0, fee)::{MONEY_TYPE}", "fee" in meanings),
            "currency": ("currency", len(self.amounts.currencies) > 1),
            "refund_day": ("if(is_refund_row, NULL, cancelled_on_day)", "cancelled_on" in meanings),
            "settled_on": ("settled_on_day", "settled_on" in meanings),
            # It tells two equal charges of one day apart, in files that have no transaction ids.
            "minute": ("minute", "reference" not in meanings and not self._is_ledger),
            "status": ("status", self._has_classes),
            "gateway": ("named_gateway", self._has_classes and self._is_ledger),
            **{name: (name, name in meanings) for name in ("reference", "other_reference")},
            # An erasure finds a customer by order, so a row of no order keeps no details.
            **{name: (f"if(order_id IS NULL, NULL, {name})", name in meanings) for name in DETAIL_MEANINGS},
        }
        columns |= {name: sql for name, (sql, is_present) in optional_columns.items() if is_present}
        if meanings >= {"presentment_amount", "presentment_currency"} and self.amounts.currencies:
            columns |= {
                "amount": f"if(is_converted, presentment_amount, gross_amount)::{MONEY_TYPE}",
                "currency": "if(is_converted, presentment_currency, currency)",
                "settled_amount": f"if(is_converted, gross_amount, NULL)::{MONEY_TYPE}",
                "settled_currency": "if(is_converted, currency, NULL)",
            }
        return columns

    def _validate_rows(self) -> None:
        staging, mapping = self._staging, self._mapping
        lacks_currency = "currency IS NULL AND kind != 'item'" if len(self.amounts.currencies) > 1 else "false"
        row_count, no_order_count, has_empty_amount = self._connection.fetch_one(
            f"""
            SELECT count(*) - count(exclusion), count(*) FILTER (exclusion = 'no_order'),
                bool_or({staging.get_cell_sql("amount")} = '' AND exclusion IS NULL)
            FROM {staging.name}
            """
        )
        has_errors = has_empty_amount or len(self.amounts.currencies) > 1
        for condition, meaning, message in (
            (f"kind = '{_MISSING_AMOUNT}'", "amount", tr("The amount is missing.")),
            (lacks_currency, "currency", tr("The currency is missing, and the file has several.")),
        ):
            if has_errors and (row_index := self._find_row_index(f"exclusion IS NULL AND {condition}")) is not None:
                raise staging.make_row_error(row_index, mapping.find_column(meaning), message)
        if not row_count:
            self._questions.warnings.append(tr("{file} has no orders.", file=self.input_file.name))
        if no_order_count:
            location = staging.locate_row(self._find_row_index("exclusion = 'no_order'") or 0)
            self._questions.ask_about_missing_ids(staging.file_index, location, no_order_count)

    def _find_row_index(self, condition: str) -> int | None:
        origin = "origin" if self.input_file.table.origins else "NULL::VARCHAR"
        row_index: int | None = self._connection.fetch_value(
            f"SELECT min(row_index) FROM ({self._from_sql}) WHERE (file_row_number, coalesce(row_origin, '')) IN "
            f"(SELECT (row_number, coalesce({origin}, '')) FROM ({self._query}) WHERE {condition})"
        )
        return row_index

    def _check_net_amounts(self) -> None:
        if self._mapping.net_of_fees or not {"net", "fee"} <= set(self._mapping.columns):
            return
        get_sum = self.amounts.get_sum_sql
        gross = f"abs({get_sum('amount')} - abs({get_sum('cancelled_amount')}))"
        net = f"abs({get_sum('net')} - abs({get_sum('net_debit')}))"
        row_count, row_index = self._connection.fetch_one(
            f"SELECT count(*), min(rowid) FROM {self._staging.name} WHERE exclusion IS NULL "
            f"AND {self._has_own_fee_currency_sql()} AND abs({gross} - {net}) != abs({get_sum('fee')})"
        )
        if row_count:
            self._questions.warnings.append(
                trn(
                    "In {n} row, the amount less the fee is not the net amount: {place}.",
                    "In {n} rows, the amount less the fee is not the net amount. The first is {place}.",
                    row_count,
                    place=self._staging.locate_row(row_index),
                )
            )
