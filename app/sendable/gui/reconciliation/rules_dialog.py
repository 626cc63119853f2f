"""The dialog for due dates, the time zone, the fee rule and the retention period."""

from PySide6.QtWidgets import QFormLayout, QSpinBox, QWidget

from sendable.gui.acting import Action
from sendable.gui.dialogs import Dialog
from sendable.gui.theme import px
from sendable.gui.widgets import label, line_edit, named
from sendable.language.translate import tr
from sendable.reconciliation.input_parsing import override_rules
from sendable.reconciliation.schemas import MAX_LAG, MAX_RETENTION_DAYS, Rules
from sendable.reconciliation.settings import load_rules, save_rules
from sendable.workflows.desk import Desk


def _format_example(value: str) -> str:
    return tr("For example {value}", value=value)


def edit_rules(parent: QWidget, desk: Desk, on_saved: Action) -> None:
    rules = load_rules(desk)
    lag = named(QSpinBox(maximum=MAX_LAG, value=rules.lag), tr("Business days until due"))
    country = line_edit(tr("Holidays of"), rules.country, tr("The currency's country, or a code like KR"))
    days_off = line_edit(
        tr("Other days off"), ", ".join(map(str, rules.days_off)), _format_example("2026-12-24, 2026-12-31")
    )
    zone = line_edit(tr("Time zone"), rules.time_zone, tr("The country's, or a name like Asia/Seoul"))
    percent = line_edit(tr("Fee, % with VAT"), str(rules.fee_percent or ""), _format_example("2.75"))
    fixed = line_edit(tr("Fee for each payment"), str(rules.fee_fixed or ""), _format_example("330"))
    retention = QSpinBox(minimum=1, maximum=MAX_RETENTION_DAYS, value=rules.retention_days)
    named(retention, tr("Days to keep a matched order"))
    form = QFormLayout(horizontalSpacing=14, verticalSpacing=8)
    for field in (lag, country, days_off, zone, percent, fixed, retention):
        field.setMinimumWidth(px(330))
        form.addRow(label(field.accessibleName(), wrap=False), field)

    def save() -> None:
        new_rules = override_rules(
            Rules(),
            lag=lag.value(),
            country=country.text(),
            days_off=days_off.text().split(","),
            time_zone=zone.text(),
            fee_percent=percent.text(),
            fee_fixed=fixed.text(),
            retention_days=retention.value(),
        )
        save_rules(desk, new_rules)
        on_saved()

    description = label(
        tr(
            "Due dates and fees are in your contract with the gateway. "
            "The fee is optional: it explains a gap when the file shows no fee. "
            "A matched order is deleted, with its customer's details, once it has been kept that long."
        ),
        "muted",
    )
    Dialog(parent, tr("Due dates and fees"), description, form, accept=tr("Save"), action=save).open()
