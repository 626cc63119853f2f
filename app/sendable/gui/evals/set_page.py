"""A set's balance, age and versions, and every way to make or change one."""

from collections.abc import Callable
from datetime import date

from sendable.domain.errors import BadInputError
from sendable.domain.evals import EvalSet, Run
from sendable.domain.progress import Progress
from sendable.files.eval_sets import SetFile
from sendable.gui.charts import Cell, Matrix
from sendable.gui.dialogs import Dialog, ask, confirm
from sendable.gui.evals import promoting
from sendable.gui.evals.page import Host, Page, holder
from sendable.gui.reading_choices import ask_for_table, start_reading
from sendable.gui.save_as import ask_where_to_save
from sendable.gui.theme import px
from sendable.gui.widgets import button, card, choice, column, label, row, scrolling
from sendable.language.translate import LANGUAGE_NAMES, tr, trn
from sendable.workflows.desk import Desk
from sendable.workflows.door.evals import exposure_warning
from sendable.workflows.evals import pasted, real_work, results, run_wording, sets
from sendable.workflows.wording import format_warnings

_MOST_TOPICS = 60
_LATEST_VERSIONS = 5


class SetPage(Page):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.summary, self._held, self._versions = label(), label(), label(role="muted")
        self.balance = Matrix(tr("Cases by cause and language"))
        self._of_notices = [
            button(tr("Add reviews that went badly…"), self._add_bad_reviews),
            button(tr("Log a complaint…"), self._log_complaint),
        ]
        actions = card(
            label(tr("This set"), "heading"),
            *self._of_notices,
            button(tr("Add cases from a file…"), lambda: self._from_file(self.host.stored_set().name)),
            button(tr("Remove a case…"), self._ask_to_remove),
            button(tr("Score outside drafts…"), self._ask_for_drafts),
            button(tr("Export as JSON Lines…"), self._export),
            label(tr("A new set"), "heading"),
            button(tr("A random sample of real cases…"), self._ask_for_sample),
            button(tr("From a file…"), lambda: self._from_file(None)),
            label(tr("A file of cases, of “input” and “expected” rows, or of MMLU or KMMLU questions."), "muted"),
            None,
            margin=14,
            spacing=8,
        )
        side = scrolling(holder(actions))
        side.setFixedWidth(px(300))
        balance = card(
            label(self.balance.accessibleName(), "heading"),
            self.summary,
            self.balance,
            self._versions,
            margin=14,
            spacing=6,
        )
        rotate = row(button(tr("Rotate…"), self._ask_to_rotate), None)
        held = card(label(tr("The held-out part"), "heading"), self._held, rotate, margin=14, spacing=6)
        column(self.note, row(scrolling(holder(balance, held, None)), side, spacing=12), on=self)

    def enter(self) -> None:
        of_set = self.host.chosen_set
        about = sets.about(self.desk, of_set) if of_set else None
        counts = about.balance if about else sets.starter_balance(self.desk.policy)
        invented = tr("Invented cases to start with. Your own cases tell you more, so add some.")
        self.summary.setText(run_wording.set_summary(about) if about else invented)
        topics = sorted({topic for topic, _ in counts})[:_MOST_TOPICS]
        most = max(counts.values(), default=1)
        cells = {
            (at, place): Cell(f"{counts[topic, lang]:,}", counts[topic, lang] / most)
            for at, topic in enumerate(topics)
            for place, lang in enumerate(LANGUAGE_NAMES)
        }
        self.balance.plot(
            [run_wording.topic_name(it, self.desk.policy) for it in topics], list(LANGUAGE_NAMES.values()), cells
        )
        self._versions.setText(
            "\n".join(map(run_wording.version_line, about.versions[::-1][:_LATEST_VERSIONS])) if about else ""
        )
        self._held.setText(
            tr(
                "You see only totals for held-out cases, so a prompt can't be tuned to them. Looks since the last "
                "rotation: {n:,}. After many looks, rotate: other cases that nobody has read take their place.",
                n=about.looks if about else 0,
            )
        )
        for each in self._of_notices:
            each.setVisible(not of_set or of_set.kind == "notice")

    def _changed(self, of_set: EvalSet) -> None:
        self.host.show_set(of_set, tr("The set is saved."))

    def _add_bad_reviews(self) -> None:
        promoting.offer_bad_reviews(self, self.desk, self.host.stored_set(), self._changed)

    def _log_complaint(self) -> None:
        promoting.ask_for_complaint(self, self.desk, self.host.stored_set(), self._changed)

    def _choose_file(self, then: Callable[[SetFile], None]) -> None:
        """Ask for a file and read it. If it has warnings, `then` runs only once the user has accepted them."""

        def confirm_warnings(file: SetFile) -> None:
            if file.warnings:
                text = format_warnings(file.warnings)
                confirm(self, file.path.name, text, tr("Use it anyway"), lambda: then(file), risky=False)
            else:
                then(file)

        if path := ask_for_table(self, tr("Eval set")):
            start_reading(
                self,
                self.desk,
                lambda desk, _, password: sets.open_file(path, desk.policy, password=password),
                confirm_warnings,
            )

    def _from_file(self, name: str | None) -> None:
        def add(desk: Desk, file: SetFile) -> EvalSet:
            if name is None:
                sets.require_unused(desk, file.path.stem)
            return sets.add(desk, name or file.path.stem, file.kind, file.entries)

        title = tr("Reading the file…")
        self._choose_file(lambda file: self.work(title, lambda desk, _: add(desk, file), self._changed))

    def _ask_for_sample(self) -> None:
        def draw(name: str, size: str) -> None:
            if not size.strip().isdecimal() or not 0 < len(size.strip().lstrip("0")) < 7:
                raise BadInputError(tr("Give the number of cases, such as 100."))
            self._changed(real_work.sample(self.desk, name, int(size)))

        fields = {tr("Name"): tr("Sample of {day}", day=date.today()), tr("Number of cases"): "100"}
        ask(self, tr("A random sample of real cases"), tr("A fifth of them are held out."), fields, tr("Add"), draw)

    def _ask_to_remove(self) -> None:
        of_set = self.host.stored_set()

        def remove(name: str) -> None:
            sets.remove(self.desk, of_set, name.strip())
            self._changed(of_set)

        about = tr("Give its name as the results show it. Earlier runs keep it.")
        ask(self, tr("Remove a case"), about, {tr("Case"): ""}, tr("Remove"), remove)

    def _ask_to_rotate(self) -> None:
        of_set = self.host.stored_set()

        def rotate() -> None:
            sets.rotate(self.desk, of_set)
            self._changed(of_set)

        about = tr("The cases held out now become ordinary ones, and cases that nobody has read are held out instead.")
        confirm(self, tr("Rotate the held-out part?"), about, tr("Rotate"), rotate)

    def _export(self) -> None:
        of_set = self.host.stored_set()

        def save() -> None:
            if path := ask_where_to_save(self, "eval set", ".jsonl"):
                count = sets.export(self.desk, of_set, path, "export")
                said = trn("{n} case was written to {file}.", "{n} cases were written to {file}.", count, file=path)
                self.note.say(said, "good")

        at_stake = sets.blind_reviews_in_export(self.desk, of_set)
        about = tr("The file has each case's facts and references, real customers' too, and no model's output.")
        confirm(
            self,
            tr("Export the set?"),
            f"{about} {exposure_warning(at_stake) if at_stake else ''}",
            tr("Export"),
            save,
            risky=bool(at_stake),
        )

    def _ask_for_drafts(self) -> None:
        of_set = self.host.stored_set()
        sources = {
            model: tr("What reviewers pasted from {model}", model=model)
            for model in pasted.pasted_models(self.desk, of_set)
        }
        box = choice(tr("Where the drafts are"), sources | {"": tr("A file with the columns id, draft and model")})

        def scored(runs: list[Run]) -> None:
            self.host.show_results(results.baseline(self.desk, of_set), runs[-1])

        def score(file: SetFile | None, model: str) -> None:
            def work(desk: Desk, progress: Progress) -> list[Run]:
                if file is None:
                    return [pasted.score_pasted(desk, of_set, model, progress)]
                return pasted.score_file(desk, file, of_set, progress=progress)

            self.work(tr("Measuring…"), work, scored)

        def begin() -> None:
            if model := box.currentData():
                score(None, model)
            else:
                self._choose_file(lambda file: score(file, ""))

        about = label(
            tr("Drafts written elsewhere for this set's cases are graded, and kept as a run that you can compare.")
        )
        Dialog(self, tr("Score outside drafts"), about, box, accept=tr("Score them"), action=begin).open()
