"""A ledger's orders that have several rows: counting an order's total, and its shipping, once."""

from sendable.reconciliation.classification import UNCLASSIFIED
from sendable.reconciliation.engine.staging_table import StagingTable
from sendable.reconciliation.questions import Questions

# A refund on a row of its own is a transaction, and no item of its order.
_IS_REFUND = """(
    amount < 0 OR class = 'refund' OR (cancelled > 0 AND coalesce(amount, 0) = 0 AND NOT is_net_of_refunds)
) IS TRUE"""
_IS_PAID = "coalesce(exclusion, 'other_method') = 'other_method'"
# A continuation row has neither an amount nor a status, and says nothing about the order.
_IS_ACTIVE = f"{_IS_PAID} AND coalesce(class = 'payment', amount IS NOT NULL OR status IS NOT NULL)"
_ROW_INDEX_LIMIT = 2**40
_MAX_PRODUCT_COUNT = 100


def combine_item_rows(staging: StagingTable, parsed_rows_sql: str, questions: Questions) -> str | None:
    """Return a query for `parsed_rows_sql` with each order's rows combined, or None if there is nothing to combine.

    It adds `is_item`, for a row whose amount another row carries, and `refunds_shipping`.
    """
    connection, mapping = staging.connection, staging.mapping
    if not _find_repeated_ids(staging) and "shipping" not in mapping.columns:
        return None
    groups_table = f"{staging.name}_orders"
    has_items = "product" in mapping.columns and "kind" not in mapping.columns
    # Without products, a cancelled row beside an equal payment is its refund.
    is_compared = f"{_IS_PAID} AND amount > 0 AND ({has_items} OR coalesce(class, '') NOT LIKE '%cancelled')"
    connection.execute(
        f"""
        CREATE OR REPLACE TABLE {groups_table} AS SELECT order_id,
            min(row_index + {_ROW_INDEX_LIMIT} * (2 * (NOT {_IS_PAID})::INT + (coalesce(amount, 0) = 0)::INT))
                % {_ROW_INDEX_LIMIT} AS first_index,
            max(amount) AS order_amount, max(remaining) AS order_remaining, max(shipping) AS order_shipping,
            list_sum(list_distinct(list(cancelled))) AS order_cancelled,
            coalesce(sum(item_amount) FILTER (class = 'cancelled'), 0) AS cancelled_item_amount,
            min(date_day) AS order_day, max(cancelled_on_day) AS order_cancelled_on,
            count(*) FILTER (amount > 0) AS amount_count,
            min(amount) FILTER (amount > 0) != max(amount) AS has_different_amounts,
            list_unique(list(amount) FILTER ({is_compared})) < count(*) FILTER ({is_compared}) AS has_repeated_amount,
            bool_or({_IS_ACTIVE}) AS has_active_row,
            bool_or({_IS_PAID} AND class = 'cancelled') IS TRUE AS has_cancelled_row,
            bool_or({_IS_PAID} AND class = 'partly_cancelled') IS TRUE AS has_partly_cancelled_row,
            bool_or({_IS_PAID} AND class = '{UNCLASSIFIED}') IS TRUE AS has_unclassified_row,
            bool_or(class = 'payment') IS TRUE AS has_payment_status,
            if(bool_or({_IS_PAID} AND (class IS NOT NULL OR amount IS NOT NULL)),
                min(exclusion) FILTER ({_IS_PAID}), min(exclusion)) AS order_exclusion,
            (list(product ORDER BY row_index) FILTER (product IS NOT NULL))[:{_MAX_PRODUCT_COUNT}] AS products
        FROM ({parsed_rows_sql})
        WHERE hash(order_id) IN (FROM repeated_ids) AND order_id IS NOT NULL AND NOT {_IS_REFUND}
        GROUP BY order_id HAVING count(*) > 1
        """
    )
    scope = mapping.amount_scope or staging.input_file.layout.amount_scope
    is_undecided = False
    if scope is None:
        order_count, row_index, max_amount_count = connection.fetch_one(
            "SELECT count(*) FILTER (has_repeated_amount), min(first_index) FILTER (has_repeated_amount), "
            f"max(amount_count) FROM {groups_table}"
        )
        if is_undecided := order_count > 0:
            questions.ask_about_amount_scope(staging.file_index, staging.locate_row(row_index), order_count)
        # If no order has two amounts, the further rows are blank or merged, and the amount is the order's.
        scope = "order" if max_amount_count == 1 else "row"
    rows = f"""
        (SELECT parsed_rows.*, order_groups.* EXCLUDE order_id, first_index IS NOT NULL AS is_grouped,
            coalesce(row_index = first_index, true) AS is_first
        FROM ({parsed_rows_sql}) parsed_rows LEFT JOIN {groups_table} order_groups
            ON parsed_rows.order_id = order_groups.order_id AND NOT {_IS_REFUND})
    """
    return (
        _build_order_scope_sql(rows)
        if scope == "order"
        else _build_row_scope_sql(rows, are_items=scope == "item" or has_items, is_undecided=is_undecided)
    )


def _find_repeated_ids(staging: StagingTable) -> bool:
    """Create `repeated_ids`, with the hash of each order id that has several rows. Return whether there is one."""
    connection, order_id = staging.connection, staging.get_cell_sql("order_id")
    # Most exports are sorted by order id. Seeing that takes a quarter as long as grouping.
    is_strictly_sorted = connection.fetch_value(
        f"SELECT bool_and({order_id} > previous) OR bool_and({order_id} < previous) "
        f"FROM (SELECT {order_id}, lag({order_id}) OVER () AS previous FROM {staging.name})"
    )
    connection.execute(
        f"CREATE OR REPLACE TABLE repeated_ids AS SELECT hash({order_id}) AS order_hash "
        f"FROM {staging.name} WHERE {not is_strictly_sorted} GROUP BY order_hash HAVING count(*) > 1"
    )
    return bool(connection.fetch_value("SELECT count(*) FROM repeated_ids"))


def _build_order_scope_sql(rows: str) -> str:
    """The order's first row carries its total, and the status that its rows have together."""
    order_values = {
        "amount": "if(is_first, order_amount, 0)",
        "remaining": "order_remaining",
        "cancelled": "if(is_first, if(order_cancelled = 0 AND has_active_row, cancelled_item_amount, "
        "order_cancelled), 0)",
        "shipping": "if(is_first, order_shipping, 0)",
        "date_day": "order_day",
        "cancelled_on_day": "order_cancelled_on",
        "exclusion": "order_exclusion",
        "product": """if(is_first, array_to_string(
            list_filter(products, lambda name, position: list_position(products, name) = position), ', '
        ), product)""",
        "class": f"""CASE
            WHEN has_unclassified_row OR has_different_amounts THEN '{UNCLASSIFIED}'
            WHEN has_partly_cancelled_row OR (has_cancelled_row AND has_active_row) THEN 'partly_cancelled'
            WHEN has_cancelled_row THEN 'cancelled' WHEN has_payment_status THEN 'payment'
        END""",
    }
    replacements = ", ".join(f"if(is_grouped, {sql}, {name}) AS {name}" for name, sql in order_values.items())
    return f"""
        SELECT *, NOT is_first AS is_item, class IS NOT DISTINCT FROM 'cancelled' AS refunds_shipping
        FROM (SELECT * REPLACE ({replacements}) FROM {rows})
    """


def _build_row_scope_sql(rows: str, *, are_items: bool, is_undecided: bool) -> str:
    """Each row keeps its amount. A cancelled item drops out, and any other cancelled row is a payment's refund."""
    return f"""
        SELECT * REPLACE (
            if(is_grouped, if(is_first, order_shipping, 0), shipping) AS shipping,
            CASE
                WHEN {is_undecided} AND has_repeated_amount THEN '{UNCLASSIFIED}'
                WHEN NOT {are_items} AND has_active_row AND class LIKE '%cancelled' THEN 'refund'
                ELSE class
            END AS class
        ), is_grouped AND amount IS NULL AND amount_count > 0 AS is_item,
        if(is_grouped, has_cancelled_row AND NOT has_active_row AND NOT has_partly_cancelled_row,
            class IS NOT DISTINCT FROM 'cancelled') AS refunds_shipping
        FROM {rows}
    """
