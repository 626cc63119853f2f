"""The workspace's rules for reconciling: due dates, the time zone, the fee rule and the retention period."""

from sendable.reconciliation.business_calendar import validate_rules
from sendable.reconciliation.schemas import Rules
from sendable.workflows.desk import Desk

_SETTING_NAME = "reconciling"


def load_rules(desk: Desk | None) -> Rules:
    body = desk and desk.workspace.setting(_SETTING_NAME)
    return Rules.model_validate_json(body) if body else Rules()


def save_rules(desk: Desk, rules: Rules) -> None:
    validate_rules(rules)
    with desk.transaction() as user:
        desk.require_lead()
        body = rules.model_dump_json(exclude_defaults=True)
        desk.workspace.append("settings", name=_SETTING_NAME, value=body, by_id=user.id)
