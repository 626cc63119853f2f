"""A question that planning a run has raised, with the controls that answer it."""

from functools import partial
from typing import Protocol

from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from sendable.domain.errors import BadInputError, QuestionError
from sendable.gui.reconciliation.value_table import ValueRow, ValueTable
from sendable.gui.widgets import button, column, label, main_button, named, row, strip_option_flags
from sendable.language.translate import tr
from sendable.reconciliation.formatting import format_amount, get_amount_scope_labels
from sendable.reconciliation.mapping import SavedMapping
from sendable.reconciliation.schemas import (
    AmountScopeError,
    CorrectedFileError,
    OtherSourceError,
    UnclassifiedValuesError,
)


class AnswerHandler(Protocol):
    def override_mapping(self, file_index: int, answer: SavedMapping) -> None: ...

    def replace_run(self, run_number: int) -> None: ...

    def use_source(self, source: str) -> None: ...

    def accept_question(self, key: str) -> None: ...


class QuestionView(QFrame):
    """No answer is preselected, and Ctrl+Enter only submits what the user has chosen."""

    def __init__(self, handler: AnswerHandler) -> None:
        super().__init__()
        named(self, role="card")
        self._handler = handler
        self._message = label()
        self.values = ValueTable([tr("Column"), tr("Row count"), tr("Sum")], tr("Choose…"))
        self._buttons: list[QPushButton] = []
        self._button_row = row(None)
        heading = label(tr("Answer this before the files are compared"), "heading")
        layout = column(heading, self._message, self.values, self._button_row, on=self, margin=18, spacing=12)
        layout.setStretchFactor(self.values, 1)
        layout.addStretch(0)

    def show_question(self, question: QuestionError) -> None:
        handler, message = self._handler, str(question)
        accept = partial(handler.accept_question, question.key)
        buttons, value_rows = [button(tr("Go on anyway"), accept)], []
        match question:
            case UnclassifiedValuesError():
                # The other lines of the message list the values.
                message = f"{message.splitlines()[0]} {tr('Your answers are remembered for files like this one.')}"
                value_rows = [
                    ValueRow(value.value, [value.header, f"{value.row_count:,}", format_amount(value.amount_sum, "")])
                    for value in question.values
                ]
                buttons.insert(0, main_button(tr("Use these answers"), partial(self._submit_classes, question)))
            case AmountScopeError():
                buttons[:0] = [
                    button(
                        text, partial(handler.override_mapping, question.file_index, SavedMapping(amount_scope=scope))
                    )
                    for scope, text in get_amount_scope_labels().items()
                ]
            case CorrectedFileError():
                replace = partial(handler.replace_run, question.run_number)
                buttons = [
                    button(tr("Replace run {run}", run=question.run_number), replace),
                    button(tr("Keep both"), accept),
                ]
            case OtherSourceError():
                buttons.insert(0, button(tr("Use that source"), partial(handler.use_source, question.source)))
        self._message.setText(strip_option_flags(message))
        self.values.set_values(value_rows)
        self.values.setVisible(bool(value_rows))
        self._set_buttons(buttons)

    def get_first_control(self) -> QWidget:
        return (*self.values.boxes, *self._buttons, self)[0]

    def _set_buttons(self, buttons: list[QPushButton]) -> None:
        for old_button in self._buttons:
            old_button.hide()
            old_button.deleteLater()
        self._buttons = buttons
        previous = self.values.boxes[-1] if self.values.boxes else self.values.grid
        for index, new_button in enumerate(buttons):
            self._button_row.insertWidget(index, new_button)
            self.setTabOrder(buttons[index - 1] if index else previous, new_button)

    def _submit_classes(self, question: UnclassifiedValuesError) -> None:
        classes = self.values.get_classes()
        for value, box in zip(question.values, self.values.boxes, strict=True):
            if not box.currentData():
                box.setFocus()
                raise BadInputError(tr("Choose what “{value}” means.", value=value.value))
            if box.currentData() != classes[value.value]:
                raise BadInputError(tr("“{value}” must mean the same in every column.", value=value.value))
        self._handler.override_mapping(question.file_index, SavedMapping(values=classes))
