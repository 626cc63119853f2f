"""What the report's pages are made of: a heading, one sentence and a chart whose marks lead to their cases."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QFrame, QGridLayout, QWidget

from sendable.gui.acting import act
from sendable.gui.charts import Chart, Estimate
from sendable.gui.charts.base import Ink
from sendable.gui.widgets import Part, column, label
from sendable.workflows.reports import wording
from sendable.workflows.reports.measures import Measure
from sendable.workflows.reports.trials import Trials


@dataclass(frozen=True)
class Selection:
    title: str
    trials: Trials
    settling: bool = False


ShowCases = Callable[[Selection], None]


def selection(title: str, trials: Trials) -> Selection | None:
    return Selection(title, trials) if len(trials) else None


def estimate(
    name: str, measure: Measure, trials: Trials, fmt: Callable[[Measure], str] = wording.percent, ink: Ink = "link"
) -> Estimate:
    return Estimate(
        name, measure.value, measure.interval, wording.of_n(fmt(measure), measure.n), selection(name, trials), ink
    )


class Panel[AnyChart: Chart](QFrame):
    def __init__(self, title: str, kind: type[AnyChart], show_cases: ShowCases, *below: Part) -> None:
        super().__init__()
        self.setObjectName("card")
        self.title, self._show_cases = title, show_cases
        self.chart, self.sentence = kind(title), label()
        self.chart.chosen.connect(self._chosen)
        column(label(title, "heading"), self.sentence, self.chart, *below, None, on=self, margin=16, spacing=8)

    def say(self, *sentences: str) -> None:
        self.sentence.setText(text := "\n".join(filter(None, sentences)))
        self.sentence.setVisible(bool(text))
        self.chart.setAccessibleName(f"{self.title}. {text}" if text else self.title)

    def _chosen(self, chosen: Selection) -> None:
        act(self, lambda: self._show_cases(Selection(f"{self.title} · {chosen.title}", chosen.trials)))


def grid(*rows: tuple[QWidget, ...], on: QWidget) -> None:
    """Lay out rows of up to three equally wide panels."""
    layout = QGridLayout(on)
    layout.setContentsMargins(0, 0, 4, 0)
    layout.setSpacing(12)
    for at, panels in enumerate(rows):
        for place, panel in enumerate(panels):
            layout.addWidget(panel, at, place * 6 // len(panels), 1, 6 // len(panels))
    for place in range(6):
        layout.setColumnStretch(place, 1)
    layout.setRowStretch(len(rows), 1)
