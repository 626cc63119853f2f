"""The judge and the coded check, side by side, against people's labels."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFrame, QWidget

from sendable.gui.acting import Action
from sendable.gui.charts import Cell, Estimate, Intervals, Matrix
from sendable.gui.judge.pages import Page
from sendable.gui.widgets import Note, Tone, button, column, label, row, scrolling
from sendable.language.translate import tr, trn
from sendable.stats.confusion import TRUSTED_FROM, Confusion
from sendable.store.opinions import Judge
from sendable.workflows.desk import Desk
from sendable.workflows.judge import judge_wording as wording
from sendable.workflows.judge.judge_figures import JudgeFigures, Measure, measure
from sendable.workflows.models.saved_models import setup_of

if TYPE_CHECKING:
    from sendable.workflows.judge.judging import Judged

_TONES: dict[str, Tone] = {"trusted": "good", "untrusted": "bad", "unknown": "warn"}


class _MeasureCard(QFrame):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.setObjectName("card")
        self.conditions, self.trust, self.rate = label(role="muted"), Note(), label()
        self.chart, self.table = Intervals(title), Matrix(tr("Labels against verdicts"))
        parts = (self.conditions, self.trust, self.chart, self.table, self.rate, None)
        column(label(title, "heading"), *parts, on=self, margin=16, spacing=8)

    def show_nothing(self, what_next: str) -> None:
        self.conditions.setText("")
        self.trust.say(what_next)
        for part in (self.conditions, self.chart, self.table, self.rate):
            part.hide()

    def show_measure(self, conditions: str, measured: Measure) -> None:
        confusion, figures = measured.confusion, measured.figures
        self.conditions.setText(conditions)
        self.trust.say(wording.trust_sentence(confusion), _TONES[confusion.trust])
        self.rate.setText(wording.measure_sentence(measured))
        estimates = [
            Estimate(title, it and it.value, it and it.interval, wording.figure_text(it, wording.form_of(name)))
            for name, title in wording.figure_names().items()
            for it in [figures[name]]
        ]
        lowest = min((figure.interval[0] for figure in figures.values() if figure), default=0)
        self.chart.plot(estimates, span=(min(0, lowest), 1), reference=(TRUSTED_FROM, tr("The bar")))
        self._plot_table(confusion)
        for part in (self.conditions, self.chart, self.table, self.rate):
            part.show()

    def _plot_table(self, confusion: Confusion) -> None:
        names = (tr("caught"), tr("missed"), tr("false alarms"), tr("cleared"))
        cells = {
            divmod(at, 2): Cell(f"{name} {n:,}", n / max(1, *confusion), ink="good" if at in (0, 3) else "bad")
            for at, (name, n) in enumerate(zip(names, confusion, strict=True))
        }
        self.table.plot([tr("People: fault"), tr("People: sound")], [tr("Flagged"), tr("Not flagged")], cells)


class FiguresPage(Page):
    def __init__(
        self, desk: Desk, judge: Callable[[], Judge | None], to_labels: Action, to_disagreements: Action, again: Action
    ) -> None:
        super().__init__(desk)
        self._judge, self._again = judge, again
        self.labels = label()
        self.of_judge, self.of_check = _MeasureCard(tr("Judge")), _MeasureCard(wording.check_title())
        self._read = button("", self._read_labelled)
        self._disagreements = button("", to_disagreements)
        self._label = button(tr("Label drafts"), to_labels, role="primary")
        top = row(self.labels, self._read, self._disagreements, self._label)
        top.setStretch(0, 1)
        cards = row(self.of_judge, self.of_check, spacing=14)
        for at in range(2):
            cards.setStretch(at, 1)
        terms = tr(
            "Precision: how many of its flags are real faults. Recall: how many real faults it flags. Specificity: how "
            "many sound drafts it leaves alone. Kappa: agreement with people beyond chance, where 0 is guessing. "
            "It is trusted once the 95% intervals of recall and specificity both clear the bar."
        )
        content = QWidget()
        column(top, cards, label(terms, "muted"), None, on=content, spacing=12).setContentsMargins(0, 8, 0, 0)
        column(self.note, scrolling(content), on=self)
        for part in (self._read, self._disagreements):
            part.hide()

    def enter(self) -> None:
        judge = self._judge()
        self.work(tr("Counting labels…"), lambda own, _: measure(own, judge), self._show)

    def _show(self, found: JudgeFigures) -> None:
        is_lead, chosen = self.desk.person.is_lead, setup_of(self.desk).judge
        self.labels.setText(wording.labels_summary(found.labels))
        self.of_check.show_measure(tr("As it marked each draft when that was shown"), found.of_check)
        if found.failed_wiring:
            from sendable.workflows.judge.judging import wiring_summary

            self.of_judge.show_nothing("")
            self.of_judge.trust.say(wiring_summary(found.failed_wiring), "bad")
        elif found.judge and found.of_judge:
            self.of_judge.show_measure(wording.judge_title(found.judge), found.of_judge)
        elif chosen:
            self.of_judge.show_nothing(tr("{model} has read no draft yet.", model=chosen))
        else:
            self.of_judge.show_nothing(
                tr("No judge is set up. Labels given now will measure any judge that comes later.")
            )
        unread = len(found.unread)
        can_read = chosen is not None and (found.judge is None or found.judge.model == chosen)
        self._read.setText(
            trn("Have the judge read {n} labelled draft", "Have the judge read {n} labelled drafts", unread)
        )
        self._read.setVisible(is_lead and can_read and unread > 0)
        self._disagreements.setText(trn("{n} disagreement", "{n} disagreements", len(found.disagreements)))
        self._disagreements.setVisible(is_lead and bool(found.disagreements))
        self._label.setVisible(is_lead)

    def _read_labelled(self) -> None:
        from sendable.workflows.judge.judge_asking import read_labelled
        from sendable.workflows.judge.judging import Judging

        self.ask_the_judge(lambda line: Judging(self.desk, line).prompts(), read_labelled, self._have_read)

    def _have_read(self, done: Judged) -> None:
        self._again()
        self.note.say(done.summary() if done.judged or done.failed else wording.nothing_for_outside())
