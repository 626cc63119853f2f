"""The parts of a policy that a lead edits. Each shows a policy, and writes its edits into one."""

from collections.abc import Iterable

from msgspec import structs
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHeaderView, QSpinBox, QTableWidgetItem, QWidget

from sendable.domain.errors import BadInputError
from sendable.domain.label import Label
from sendable.domain.limits import MAX_TEXT
from sendable.domain.policy import HouseFact, Policy, Term
from sendable.gui.text_box import TextBox
from sendable.gui.widgets import button, choice, column, label, named, row, set_choices, table
from sendable.language.text import clean
from sendable.language.translate import tr
from sendable.workflows.prompting import format_example_titles


class Section(QWidget):
    edited = Signal()

    def show_policy(self, policy: Policy) -> None:
        raise NotImplementedError

    def applied_to(self, policy: Policy) -> Policy:
        raise NotImplementedError


class _Grid(Section):
    """A section that is a table of texts."""

    def __init__(self, name: str, about: str, headers: list[str]) -> None:
        super().__init__()
        self.grid = table(name, headers, editable=True)
        self.grid.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.grid.setWordWrap(False)
        self.add_button = button(tr("Add a row"), self._add_row)
        buttons = row(self.add_button, button(tr("Remove the row"), self._remove_row), None)
        column(label(about, "muted"), self.grid, buttons, on=self)
        self.grid.itemChanged.connect(self.edited)

    def fill(self, rows: Iterable[list[str]]) -> None:
        self.grid.blockSignals(True)
        self.grid.setRowCount(0)
        for cells in rows:
            self._append(cells)
        self.grid.blockSignals(False)

    def filled_rows(self) -> dict[int, list[str]]:
        def text(at: int, column: int) -> str:
            item = self.grid.item(at, column)
            return clean(item.text()) if item else ""

        rows = {at: [text(at, c) for c in range(self.grid.columnCount())] for at in range(self.grid.rowCount())}
        return {at: cells for at, cells in rows.items() if any(cells)}

    def _append(self, cells: list[str]) -> None:
        at = self.grid.rowCount()
        self.grid.insertRow(at)
        for place, text in enumerate(cells):
            self.grid.setItem(at, place, QTableWidgetItem(text))

    def _add_row(self) -> None:
        self._append([""] * self.grid.columnCount())
        self.grid.setCurrentCell(self.grid.rowCount() - 1, 0)
        self.grid.setFocus()
        self.grid.edit(self.grid.currentIndex())

    def _remove_row(self) -> None:
        self.grid.removeRow(self.grid.currentRow())
        self.edited.emit()


def _both(korean: str, english: str) -> Label:
    """A team that writes in one language need fill in only that one."""
    return Label(korean or english, english or korean)


class HouseFacts(_Grid):
    def __init__(self) -> None:
        about = tr("Facts that hold for every case, so that any notice may state them: support hours, a refund window.")
        headers = [tr("Name in Korean"), tr("Value in Korean"), tr("Name in English"), tr("Value in English")]
        super().__init__(tr("House facts"), about, headers)

    def show_policy(self, policy: Policy) -> None:
        self.fill([fact.label.ko, fact.value.ko, fact.label.en, fact.value.en] for fact in policy.house.values())

    def applied_to(self, policy: Policy) -> Policy:
        # A fact keeps its key, which templates and examples may name, for as long as it keeps either name.
        keys = {name: key for key, fact in policy.house.items() for name in (fact.label.ko, fact.label.en)}
        house = {}
        for at, (name_ko, value_ko, name_en, value_en) in self.filled_rows().items():
            fact = HouseFact(_both(name_ko, name_en), _both(value_ko, value_en))
            spelled = "_".join("".join(c if c.isalnum() else " " for c in fact.label.en.lower()).split())
            key = keys.get(fact.label.ko) or keys.get(fact.label.en) or spelled
            if not (key and fact.value.ko) or key in house:
                raise BadInputError(tr("House facts, row {row}: give it a value, and a name of its own.", row=at + 1))
            house[key] = fact
        return structs.replace(policy, house=house)


class Glossary(_Grid):
    def __init__(self) -> None:
        about = tr("Words of the trade that must not reach a customer, and the plain words to use instead.")
        headers = [tr("Internal word"), tr("Plain Korean"), tr("Plain English"), tr("Except in (comma-separated)")]
        super().__init__(tr("Glossary"), about, headers)

    def show_policy(self, policy: Policy) -> None:
        self.fill([term.term, term.plain.ko, term.plain.en, ", ".join(term.unless)] for term in policy.glossary)

    def applied_to(self, policy: Policy) -> Policy:
        known, glossary = {term.term: term for term in policy.glossary}, []
        for at, (word, korean, english, unless) in self.filled_rows().items():
            if not word or not (korean or english):
                raise BadInputError(tr("Glossary, row {row}: give the word, and what to say instead.", row=at + 1))
            plain, exceptions = _both(korean, english), [part.strip() for part in unless.split(",") if part.strip()]
            glossary.append(structs.replace(known.get(word) or Term(word, plain), plain=plain, unless=exceptions))
        return structs.replace(policy, glossary=glossary)


class _Pair(QWidget):
    """A text in Korean beside the same in English."""

    edited = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.korean, self.english = (
            TextBox(f"{name} · {lang}", "", read_only=False) for lang in (tr("Korean"), tr("English"))
        )
        sides = [column(label(tr("Korean"), "muted"), self.korean), column(label(tr("English"), "muted"), self.english)]
        row(*sides, on=self)
        self.korean.public = self.english.public = True
        self.korean.textChanged.connect(self.edited)
        self.english.textChanged.connect(self.edited)

    def show_texts(self, korean: str, english: str) -> None:
        self.korean.load(korean)
        self.english.load(english)

    def texts(self) -> tuple[str, str]:
        return clean(self.korean.toPlainText()), clean(self.english.toPlainText())


class Phrases(Section):
    def __init__(self) -> None:
        super().__init__()
        self.classes = choice(tr("Kind of phrase"), {})
        self.pair = _Pair(tr("Phrases"))
        about = tr(
            "The rubric reads a sentence by these kinds of phrase. Separate them by commas or lines; * is any ending."
        )
        column(label(about, "muted"), self.classes, self.pair, on=self)
        self.classes.activated.connect(self._show_class)
        self.pair.edited.connect(self._keep)

    def show_policy(self, policy: Policy) -> None:
        self._words = dict(policy.rubric.words)
        set_choices(self.classes, {name: str(it.about) for name, it in self._words.items()}, self.classes.currentData())
        self.pair.setEnabled(bool(self._words))
        self._show_class()

    def applied_to(self, policy: Policy) -> Policy:
        return structs.replace(policy, rubric=structs.replace(policy.rubric, words=dict(self._words)))

    def _show_class(self) -> None:
        if words := self._words.get(self.classes.currentData()):
            self.pair.show_texts("\n".join(words.ko), "\n".join(words.en))

    def _keep(self) -> None:
        name = self.classes.currentData()
        korean, english = ([line.strip() for line in text.splitlines() if line.strip()] for text in self.pair.texts())
        self._words[name] = structs.replace(self._words[name], ko=korean, en=english)
        self.edited.emit()


class Examples(Section):
    def __init__(self) -> None:
        super().__init__()
        self.which = choice(tr("Example"), {})
        self.pair = _Pair(tr("Example"))
        self._about = label(role="muted")
        column(self._about, self.which, self.pair, on=self)
        self.which.activated.connect(self._show_example)
        self.pair.edited.connect(self._keep)

    def show_policy(self, policy: Policy) -> None:
        self._examples = list(policy.examples)
        names = " ".join(f"{{{{{name}}}}}" for name in policy.sayable)
        self._about.setText(tr("Write a placeholder wherever a value goes: {names}", names=names))
        titles = {str(index): title for index, title in enumerate(format_example_titles(policy))}
        set_choices(self.which, titles, self.which.currentData())
        self.pair.setEnabled(bool(titles))
        self._show_example()

    def applied_to(self, policy: Policy) -> Policy:
        return structs.replace(policy, examples=list(self._examples))

    def _show_example(self) -> None:
        text = self._examples[self.which.currentIndex()].text if self._examples else Label("", "")
        self.pair.show_texts(text.ko, text.en)

    def _keep(self) -> None:
        at = self.which.currentIndex()
        self._examples[at] = structs.replace(self._examples[at], text=Label(*self.pair.texts()))
        self.edited.emit()


class Guideline(Section):
    def __init__(self) -> None:
        super().__init__()
        self.shortest = named(QSpinBox(maximum=MAX_TEXT), tr("Shortest"))
        self.longest = named(QSpinBox(maximum=MAX_TEXT), tr("Longest"))
        self.pair = _Pair(tr("Editing guideline"))
        column(
            label(tr("A notice's length, in characters without spaces."), "muted"),
            row(label(tr("Shortest")), self.shortest, label(tr("Longest")), self.longest, None),
            label(
                tr("The editing guideline, which reviewers see above the draft. Each review records its version."),
                "muted",
            ),
            self.pair,
            on=self,
        )
        for changed in (self.shortest.valueChanged, self.longest.valueChanged, self.pair.edited):
            changed.connect(self.edited)

    def show_policy(self, policy: Policy) -> None:
        self.shortest.setValue(policy.rubric.min_length)
        self.longest.setValue(policy.rubric.max_length)
        self.pair.show_texts(policy.guideline.ko, policy.guideline.en)

    def applied_to(self, policy: Policy) -> Policy:
        rubric = structs.replace(policy.rubric, min_length=self.shortest.value(), max_length=self.longest.value())
        return structs.replace(policy, rubric=rubric, guideline=_both(*self.pair.texts()))
