"""Each order's two sides, from its journal rows: the latest ledger snapshot, and the set of transactions."""

from sendable.reconciliation.engine.connection import Connection
from sendable.reconciliation.engine.journal import ALL_KEYS, FIRST_KEY
from sendable.reconciliation.mapping import CONTACT_MEANINGS
from sendable.reconciliation.schemas import AS_OF_SHIFT, FILE_INDEX_BITS

# What two downloads of one gateway agree on, whatever their layouts. A payment's row may gain a refund or a dispute in
# a later download, and is still the same payment.
_COMMON_IDENTITY = """
    order_id, is_ledger, if(kind = 'disputed_payment', 'payment', kind), if(is_ledger, NULL, gateway), day, amount,
        currency
"""
# With its occurrence number among the identical rows of its file, this identifies a transaction.
_IDENTITY = f"{_COMMON_IDENTITY}, reference, minute, if(reference IS NULL, settled_on, NULL)"
_IS_TRANSACTION = "(NOT is_ledger OR kind = 'refund')"

# The transactions of orders that several files list, each once.
_SELECT_DISTINCT_TRANSACTIONS = f"""
    WITH occurrences AS (
        SELECT *, row_number() OVER (PARTITION BY {_IDENTITY}, listing_key ORDER BY refunded DESC, row_id) AS occurrence
        FROM (SELECT *, unnest({ALL_KEYS}) AS listing_key FROM transactions WHERE order_id IN (FROM overlapping_orders))
    ), identified AS (
        SELECT arg_max(row_id, listing_key) AS row_id, min(listing_key) AS first_key,
            arg_max(refunded, (listing_key >> {AS_OF_SHIFT}, refunded)) AS latest_refunded
        FROM occurrences GROUP BY {_IDENTITY}, occurrence
    ), numbered AS (
        SELECT transactions.* REPLACE (latest_refunded AS refunded), first_key, if(is_ledger OR gateway IS NULL, row_id,
            row_number() OVER (PARTITION BY {_COMMON_IDENTITY}, layout, minute IS NULL ORDER BY row_id)) AS position
        FROM transactions JOIN identified USING (row_id) LEFT JOIN files USING (file_key)
    )
    SELECT * EXCLUDE position FROM numbered
    QUALIFY row_number() OVER (PARTITION BY {_COMMON_IDENTITY}, position ORDER BY fee DESC, file_key) = 1
"""

_CREATE_TRANSACTION_VIEWS = f"""
    CREATE OR REPLACE VIEW transactions AS
    SELECT rowid AS row_id, * FROM selected_rows WHERE {_IS_TRANSACTION} AND (is_ledger OR exclusion IS NULL);
    CREATE OR REPLACE TABLE overlapping_orders AS
    SELECT order_id FROM transactions GROUP BY order_id, is_ledger HAVING min({FIRST_KEY}) != max(file_key);
    CREATE OR REPLACE TABLE current_rows AS SELECT rowid AS row_id, *, {FIRST_KEY} AS first_key FROM selected_rows
    WHERE (is_ledger OR exclusion IS NULL) AND NOT ({_IS_TRANSACTION} AND order_id IN (FROM overlapping_orders))
"""

# A ledger's row gives way to a later snapshot of its order. A transaction outlasts one whose period leaves it out.
_DELETE_EARLIER_SNAPSHOTS = f"""
    DELETE FROM current_rows WHERE row_id IN (
        WITH ranked_rows AS (
            SELECT row_id, order_id, kind, day, refunded, max(coalesce(file_rank, 0)) AS row_rank,
                bool_or(kind = 'refund' OR lists_transactions) AS is_transaction
            FROM (SELECT row_id, order_id, kind, day, refunded, unnest({ALL_KEYS}) AS file_key FROM current_rows
                WHERE is_ledger)
            LEFT JOIN files USING (file_key) GROUP BY ALL
        ), snapshots AS (
            SELECT order_id, max(row_rank) AS file_rank,
                max(row_rank) FILTER (refunded > 0 OR kind = 'reduced_payment') = max(row_rank) AS states_refunds
            FROM ranked_rows WHERE kind != 'refund' GROUP BY order_id
        )
        SELECT row_id FROM ranked_rows JOIN snapshots USING (order_id) JOIN files USING (file_rank)
        WHERE row_rank < file_rank
            AND (is_transaction AND day NOT BETWEEN first_day AND last_day AND states_refunds IS NOT TRUE) IS NOT TRUE
    )
"""

# A gateway's row that a later row restates: a payment that was voided or has failed, a row that has since been
# classified, and an entry of an adopted item that a file has now listed.
_DELETE_RESTATED_ROWS = """
    DELETE FROM current_rows old USING selected_rows new
    WHERE new.order_id = old.order_id AND new.reference = old.reference AND NOT old.is_ledger AND NOT new.is_ledger
        AND old.kind = 'payment' AND CASE new.exclusion
            WHEN 'voided' THEN new.file_key >= old.file_key
            WHEN 'failed' THEN new.file_key > old.file_key AND new.day = old.day AND new.amount = old.amount
        END;
    DELETE FROM current_rows old USING selected_rows new
    WHERE old.kind = 'unclassified' AND (new.kind != 'unclassified' OR new.exclusion IS NOT NULL)
        AND new.order_id = old.order_id AND NOT old.is_ledger AND NOT new.is_ledger AND new.status = old.status
        AND new.amount = old.amount AND new.reference IS NOT DISTINCT FROM old.reference;
    DELETE FROM current_rows old USING selected_rows new
    WHERE old.file_key = 0 AND old.kind != 'carried' AND new.file_key > 0 AND new.order_id = old.order_id
        AND NOT old.is_ledger AND NOT new.is_ledger AND coalesce(contains(new.reference, old.reference), true)
        AND (
            (old.kind = 'refund' AND new.refunded >= old.amount) OR (
                new.amount = old.amount AND coalesce(new.day = old.day, true)
                AND (old.kind = 'payment') = (new.kind IN ('payment', 'disputed_payment'))
            )
        )
"""

# Gives each row what it adds to its side: `paid`, `refund` and `disputed`.
_CREATE_ORDER_ROWS = """
    CREATE OR REPLACE TABLE order_rows AS
    WITH currencies AS (
        SELECT order_id, min(currency) FILTER (is_ledger) AS ledger_currency, min(currency) AS any_currency,
            max(day) FILTER (kind = 'carried') AS carried_day
        FROM current_rows GROUP BY order_id
    ), converted_rows AS (
        SELECT current_rows.* REPLACE (
            if(settled_currency = ledger_currency, settled_amount, amount) AS amount,
            if(settled_currency = ledger_currency, settled_currency, coalesce(currency, any_currency)) AS currency
        ), NOT is_ledger AND kind != 'carried' AND coalesce(day <= carried_day, true) AS is_within_carried,
        NOT is_ledger AND kind IN ('payment', 'disputed_payment') AND amount > 0 AS is_gateway_payment
        FROM current_rows JOIN currencies USING (order_id)
    ), orders AS (
        SELECT order_id, bool_or(NOT is_ledger) AS has_gateway_rows,
            bool_or(is_ledger AND exclusion IS NULL AND kind NOT IN ('refund', 'item')) AS has_ledger_payment,
            sum(amount) FILTER (is_ledger AND kind != 'refund') AS ledger_total,
            bool_or(kind = 'reduced_payment' AND amount = 0) AS is_ledger_zeroed,
            coalesce(list(amount) FILTER (is_gateway_payment OR kind = 'carried'), []) AS payments,
            list({'day': if(kind = 'carried', NULL, day), 'amount': amount})
                FILTER (is_gateway_payment OR kind = 'carried') AS dated_payments,
            coalesce(sum(amount) FILTER (is_ledger AND kind = 'refund'), 0) AS ledger_refunds,
            coalesce(sum(amount) FILTER (NOT is_ledger AND kind = 'refund'), 0) AS gateway_refunds,
            coalesce(sum(amount) FILTER (is_within_carried AND is_gateway_payment), 0) AS relisted_paid,
            coalesce(sum(if(is_gateway_payment, refunded, amount)) FILTER (is_within_carried), 0) AS relisted_refunds
        FROM converted_rows GROUP BY order_id
    ), marked_rows AS (
        SELECT *,
            exclusion IS NULL OR (exclusion = 'other_method' AND has_gateway_rows AND NOT has_ledger_payment)
                AS is_counted,
            -- A cancelled status is on the payment's own row if it restates a payment that it can't be the refund
            -- of, or if no earlier payment is big enough to be the one that it cancels.
            (NOT is_ledger AND kind LIKE '%cancellation' AND list_contains(payments, amount)
                AND (kind = 'partial_cancellation' OR gateway_refunds > 0)) AS is_restatement,
            (NOT is_ledger AND kind LIKE '%cancellation' AND if(
                len(payments) = 0,
                amount = ledger_total OR (is_ledger_zeroed AND kind = 'cancellation'),
                kind = 'cancellation' AND amount > list_sum(list_transform(
                    dated_payments, lambda payment: if(payment.day > day, 0, payment.amount)
                ))
            )) IS TRUE AS is_cancelled_payment
        FROM converted_rows JOIN orders USING (order_id)
    )
    SELECT * EXCLUDE (payments, dated_payments), is_restatement OR is_cancelled_payment AS is_own_row,
        CASE
            WHEN NOT is_counted THEN 0
            WHEN kind = 'carried' THEN greatest(amount - relisted_paid, 0)
            WHEN is_ledger AND kind = 'refund' THEN if(ledger_total IS NULL AND payments = [amount], amount, 0)
            WHEN is_ledger OR is_gateway_payment OR kind = 'unclassified' THEN amount
            WHEN is_cancelled_payment THEN amount
            WHEN kind = 'payment_reversal' THEN -amount
            ELSE 0
        END AS paid,
        CASE
            WHEN NOT is_counted THEN 0
            WHEN kind = 'carried' THEN greatest(refunded - relisted_refunds, 0)
            WHEN is_ledger AND kind = 'cancellation' THEN greatest(refunded - ledger_refunds, 0)
            WHEN is_cancelled_payment AND len(payments) > 0 THEN amount
            WHEN is_restatement OR is_cancelled_payment THEN if(kind = 'cancellation',
                greatest(amount - gateway_refunds, 0), 0)
            WHEN kind = 'refund' OR (NOT is_ledger AND kind LIKE '%cancellation') THEN amount
            WHEN kind = 'refund_reversal' THEN -amount
            ELSE refunded
        END AS refund,
        CASE kind
            WHEN 'chargeback' THEN amount WHEN 'disputed_payment' THEN amount - refunded
            WHEN 'chargeback_reversal' THEN -amount ELSE 0
        END AS disputed
    FROM marked_rows
"""

_CONTACTS = ", ".join(f"min({name}) FILTER (is_ledger) AS {name}" for name in CONTACT_MEANINGS)

# `causes.py` reads these columns.
SIDES_SQL = f"""
    WITH totals AS (
        SELECT order_id, coalesce(min(currency) FILTER (is_ledger), min(currency)) AS currency,
            min(currency) FILTER (is_counted) != max(currency) FILTER (is_counted) AS has_several_currencies,
            bool_or(is_ledger) AS has_ledger_row, bool_or(is_ledger AND is_counted) AS has_ledger,
            bool_or(NOT is_ledger AND amount != 0) AS has_gateway,
            bool_or(kind = 'unclassified' AND is_counted) AS is_unclassified,
            min(exclusion) AS exclusion, bool_or(is_counted AND exclusion IS NOT NULL) AS is_other_method_compared,
            sum(if(is_ledger, paid, 0)) AS stated_paid, sum(if(is_ledger, refund, 0)) AS stated_refunds,
            sum(if(is_ledger, 0, paid)) AS gateway_paid, sum(if(is_ledger, 0, refund)) AS gateway_refunded,
            sum(disputed) AS disputed,
            bool_or(is_counted AND kind = 'reduced_payment') AS is_reduced,
            bool_or(is_ledger AND is_counted AND kind = 'partial_cancellation' AND ledger_refunds = 0)
                AS has_unstated_ledger_refund,
            bool_or(is_own_row AND kind = 'partial_cancellation') AS has_unstated_gateway_refund,
            list_sort(list(paid) FILTER (NOT is_ledger AND paid > 0)) AS payments,
            list(refund) FILTER (NOT is_ledger AND refund > 0) AS refunds,
            list(if(paid > 0, fee, -fee)) FILTER (NOT is_ledger) AS fees,
            min(day) AS first_day,
            coalesce(min(day) FILTER (is_ledger AND paid > 0), min(day) FILTER (paid > 0)) AS paid_on,
            coalesce(max(day) FILTER (is_ledger AND paid > 0), max(day) FILTER (is_ledger)) AS last_paid_on,
            max(if(kind = 'refund', day, refund_day)) FILTER (is_ledger AND (refund > 0 OR kind != 'payment'))
                AS ledger_refund_day,
            max(if(paid > 0 AND NOT is_own_row, refund_day, day)) FILTER (NOT is_ledger AND refund > 0)
                AS gateway_refund_day,
            min(first_key) FILTER (NOT is_ledger) AS first_gateway_key, max(file_key) FILTER (NOT is_ledger)
                AS gateway_key,
            max(file_key) FILTER (is_ledger) AS snapshot_key,
            min(gateway) FILTER (is_ledger) AS named_gateway,
            list(gateway) FILTER (NOT is_ledger AND gateway IS NOT NULL) AS gateways,
            list(concat_ws(', ', reference, other_reference)) FILTER (coalesce(reference, other_reference) IS NOT NULL)
                AS transaction_ids,
            list(approval_number) FILTER (approval_number IS NOT NULL) AS approval_numbers,
            list(product) FILTER (is_ledger AND kind != 'item' AND product IS NOT NULL) AS products,
            min(product) AS any_product,
            coalesce(min(payment_method) FILTER (is_ledger), min(payment_method)) AS payment_method, {_CONTACTS}
        FROM order_rows GROUP BY order_id
    ), earlier_snapshots AS (
        SELECT order_id, min({FIRST_KEY}) AS first_unsettled_key,
            max(as_of) FILTER (kind = 'payment' AND refunded = 0 AND file_key < snapshot_key) AS last_unrefunded_on
        FROM selected_rows JOIN totals USING (order_id) LEFT JOIN files USING (file_key)
        WHERE is_ledger AND selected_rows.exclusion IS NULL AND kind != 'refund' AND amount != refunded
            GROUP BY order_id
    )
    SELECT totals.* EXCLUDE (gateways, transaction_ids, approval_numbers, products, any_product, ledger_refund_day),
        len(payments) % 2 = 0 AND payments[1:-1:2] = payments[2:-1:2] AS is_paid_twice,
        -- An amount that is net of an unstated refund was once the gateway's payment.
        if(is_reduced, greatest(0, if(
            gateway_paid > 0, gateway_paid * if(is_paid_twice, 0.5, 1) - stated_paid, gateway_refunded - stated_refunds
        )), 0) AS implied_refund,
        stated_paid + implied_refund AS ledger_paid, stated_refunds + implied_refund AS ledger_refunded,
        first_unsettled_key >> {FILE_INDEX_BITS} < first_gateway_key >> {FILE_INDEX_BITS} AS was_open,
        ledger_refund_day AS ledger_cancelled_on,
        coalesce(ledger_refund_day, last_unrefunded_on, last_paid_on) AS refund_start_day,
        coalesce(join_distinct(gateways), named_gateway) AS gateway, join_distinct(transaction_ids) AS gateway_txn_id,
        join_distinct(approval_numbers) AS approval_number,
        coalesce(array_to_string(list_sort(list_distinct(products)), ', '), any_product) AS product
    FROM totals LEFT JOIN earlier_snapshots USING (order_id)
"""

# The same columns for an order that is one payment in the ledger, which needs no grouping. On a day before any
# settlement, that is every order.
UNSETTLED_SIDES_SQL = f"""
    SELECT order_id, currency, true AS has_ledger_row, true AS has_ledger, false AS has_gateway, amount AS ledger_paid,
        0 AS ledger_refunded, 0 AS gateway_paid, 0 AS gateway_refunded, 0 AS disputed, day AS first_day, day AS paid_on,
        day AS last_paid_on, gateway AS named_gateway, gateway, approval_number, product, payment_method,
        nullif(concat_ws(', ', reference, other_reference), '') AS gateway_txn_id, {", ".join(CONTACT_MEANINGS)}
"""


def create_order_rows(connection: Connection, rows_query: str) -> None:
    """Create `selected_rows`, the journal's rows of `rows_query`, and `order_rows`, those that still hold."""
    connection.execute(
        """
        CREATE OR REPLACE MACRO join_distinct(texts) AS array_to_string(list_sort(list_distinct(flatten(
            list_transform(texts, lambda text: string_split(text, ', '))
        ))), ', ')
        """
    )
    connection.execute(f"CREATE OR REPLACE TABLE selected_rows AS {rows_query}")
    connection.execute(_CREATE_TRANSACTION_VIEWS)
    # Planning these statements takes longer than running them, so each is skipped if it has no rows to work on.
    has_overlap, has_several_ledgers, has_restatements = connection.fetch_one(
        f"""
        SELECT EXISTS (FROM overlapping_orders), min({FIRST_KEY}) FILTER (is_ledger) != max(file_key) FILTER
            (is_ledger),
            bool_or(kind = 'unclassified' OR file_key = 0 OR (NOT is_ledger AND exclusion IN ('voided', 'failed')))
        FROM selected_rows
        """
    )
    if has_overlap:
        connection.execute(f"INSERT INTO current_rows {_SELECT_DISTINCT_TRANSACTIONS}")
    if has_several_ledgers:
        connection.execute(_DELETE_EARLIER_SNAPSHOTS)
    if has_restatements:
        connection.execute(_DELETE_RESTATED_ROWS)
    connection.execute(_CREATE_ORDER_ROWS)
