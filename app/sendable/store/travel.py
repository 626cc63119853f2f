"""How each table of records travels between a lead and a reviewer. Its foreign keys decide which of its rows do."""

from typing import Literal

from sendable.domain.packets import Kind

# shared:     to whoever holds what it points to, and back
# own:        back to the lead, and out only to the person who made it
# pointed_at: only with a row that points to it
# down:       from the lead, and never back
# stays:      in no packet
Way = Literal["shared", "own", "pointed_at", "down", "stays"]

_TABLES: dict[Way, str] = {
    "shared": """
        people cases facts corrections item_states erasures exposures
        drafts attempts judges wiring_checks probes opinions flags_seen
    """,
    "own": """
        assignments assigned_cases returns returned_cases recalls
        blind_answers showings labels outcomes draft_results waivers picks sendings settlements outside_copies
        complaints draws drawn_labels votes vote_reasons pair_opinions
    """,
    "pointed_at": "texts policies replies",
    "down": "roles settings",
    "stays": """
        workspace reconciliations reconciliation_undos
        eval_sets eval_cases eval_versions eval_seen eval_runs eval_finishes eval_outputs eval_baselines eval_looks
    """,
}
WAYS: dict[str, Way] = {table: way for way, tables in _TABLES.items() for table in tables.split()}

# What else a row must meet to go out to a reviewer.
OUTWARD_ONLY = {
    # A side with no model is a colleague's answer.
    "votes": "left_model IS NOT NULL AND right_model IS NOT NULL",
    # A model server that a lead has vouched for is another server when seen from another machine.
    "settings": "name = 'real values may leave'",
}


def travels(table: str, kind: Kind) -> bool:
    way = WAYS.get(table, "stays")
    return way != "stays" and (kind == "assignment" or way != "down")
