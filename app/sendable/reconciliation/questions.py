"""What is more often a mistake than a real day. The user is asked before it becomes cases, or hides them."""

from collections.abc import Collection, Sequence
from datetime import date, timedelta

from sendable.domain.errors import QuestionError
from sendable.files.table import excerpt
from sendable.language.translate import tr, trn
from sendable.reconciliation.input_files import InputFile
from sendable.reconciliation.layouts import detect_layout
from sendable.reconciliation.mapping import guess_side
from sendable.reconciliation.schemas import AmountScopeError, UnclassifiedValue, UnclassifiedValuesError

# Accepts every question.
ALL_QUESTIONS = "all"
_MAX_FUTURE_DAYS = timedelta(31)
_MAX_LISTED_VALUES = 30


class Questions:
    def __init__(self, accepted_keys: Collection[str]) -> None:
        self._accepted_keys = accepted_keys
        self.warnings: list[str] = []
        """What the user chose to go on with, and what is only worth knowing."""

    def ask(self, question: QuestionError) -> None:
        """Raise `question`, unless the user has accepted it."""
        if question.key not in self._accepted_keys and ALL_QUESTIONS not in self._accepted_keys:
            raise question
        self.warnings.append(tr("You chose to go on: {question}", question=question))

    def ask_about_sides(self, input_files: Sequence[InputFile]) -> None:
        for input_file in input_files:
            headers = input_file.table.headers
            other_sides = [guess_side(other.table.headers) for other in input_files if other.side != input_file.side]
            if input_file.side == "ledger" and guess_side(headers) == "settlement":
                if "ledger" in other_sides or (detect_layout(headers).name and "settlement" not in other_sides):
                    message = tr("{file} looks like the settlement file. Are the two swapped?", file=input_file.name)
                    self.ask(QuestionError(message, "swapped"))
            elif input_file.side == "settlement" and detect_layout(headers).side == "ledger":
                message = tr(
                    "{file} looks like a shop's order export, and is read as a gateway's file. Is that right?",
                    file=input_file.name,
                )
                self.ask(QuestionError(message, "swapped"))

    def ask_about_as_of(self, as_of: date, last_days: Sequence[date | None]) -> bool:
        """Ask about a date far ahead of today and of the files' `last_days`. Return whether it is."""
        if is_far_future := as_of - max([date.today(), *filter(None, last_days)]) > _MAX_FUTURE_DAYS:
            message = tr(
                "The as-of date {day} is more than {limit} days ahead. Every waiting order would be overdue. "
                "Is it right?",
                day=as_of.isoformat(),
                limit=_MAX_FUTURE_DAYS.days,
            )
            self.ask(QuestionError(message, "as-of"))
        return is_far_future

    def ask_about_values(self, input_file: InputFile, file_index: int, values: list[UnclassifiedValue]) -> None:
        if not values:
            return
        lines = [
            trn(
                "“{value}” in “{column}”: {n} row, sum {amount}",
                "“{value}” in “{column}”: {n} rows, sum {amount}",
                value.row_count,
                value=excerpt(value.value),
                column=value.header,
                amount=f"{value.amount_sum.normalize():,f}",
            )
            for value in values[:_MAX_LISTED_VALUES]
        ]
        if len(values) > _MAX_LISTED_VALUES:
            lines.append(tr("and {n:,} more", n=len(values) - _MAX_LISTED_VALUES))
        heading = tr(
            "{file} has values that are not classified. Until they are, their orders are unexplained.",
            file=input_file.name,
        )
        self.ask(UnclassifiedValuesError("\n".join([heading, *lines]), file_index, values[:_MAX_LISTED_VALUES]))

    def ask_about_amount_scope(self, file_index: int, location: str, order_count: int) -> None:
        message = trn(
            "{n} order has the same amount on several rows: {place}. Is that the order's total, "
            "or each row's own amount? Until you say, the order is unexplained.",
            "{n} orders have the same amount on several rows. The first is {place}. Is that the order's total, "
            "or each row's own amount? Until you say, these orders are unexplained.",
            order_count,
            place=location,
        )
        self.ask(AmountScopeError(message, file_index))

    def ask_about_missing_ids(self, file_index: int, location: str, row_count: int) -> None:
        message = trn(
            "{place} has an amount and no order id. Set {n} row aside?",
            "{n} rows have an amount and no order id. The first is {place}. Set them aside?",
            row_count,
            place=location,
        )
        self.ask(QuestionError(message, f"missing ids {file_index}"))
