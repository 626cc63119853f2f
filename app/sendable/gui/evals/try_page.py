"""Changing the prompt or the model, and running it against the baseline."""

from msgspec import structs
from PySide6.QtWidgets import QCheckBox, QSpinBox

from sendable.domain.errors import CancelledError, SendableError
from sendable.domain.evals import MAX_SAMPLES, Run, Setup
from sendable.domain.models import ServerError
from sendable.domain.progress import Progress
from sendable.gui.consent import model_choice
from sendable.gui.dialogs import Dialog
from sendable.gui.evals.page import Host, Page, reach
from sendable.gui.evals.prompt_editor import PromptEditor
from sendable.gui.theme import px
from sendable.gui.widgets import button, card, choice, column, label, main_button, named, row
from sendable.language.translate import tr
from sendable.workflows.desk import Desk
from sendable.workflows.evals import prompts, results, run_wording, sets
from sendable.workflows.evals.running import Runner
from sendable.workflows.evals.trial import Trial
from sendable.workflows.models.batch import Consent
from sendable.workflows.models.saved_models import setup_of
from sendable.workflows.policy_editing import saved_version

_USUAL_SAMPLES = 3


class TryPage(Page):
    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._options = Setup()
        self._tried: tuple[object, str] | None = None
        self._has_chosen = False
        self.editor = PromptEditor(self.desk)
        self.model = model_choice(tr("Model"), self.desk)
        self.model.activated.connect(self._model_chosen)
        self.samples = named(QSpinBox(minimum=1, maximum=MAX_SAMPLES, value=_USUAL_SAMPLES), tr("Tries per case"))
        self.full = QCheckBox(tr("The whole scorecard (slower)"))
        self._about_models, self._about_run = label(role="muted"), label(role="muted")
        self._cases, self._size = 0, label(role="muted")
        self.samples.valueChanged.connect(self._show_size)
        settings = card(
            label(tr("2. Choose the model"), "heading"),
            self.model,
            self._about_models,
            row(label(tr("Tries per case"), wrap=False), None, self.samples),
            label(tr("A model writes differently each time. More tries tell a real change from luck."), "muted"),
            self._size,
            self.full,
            row(button(tr("More options…"), self._ask_for_options, role="link"), None),
            None,
            label(tr("3. See if it is better, and what broke"), "heading"),
            self._about_run,
            main_button(tr("Run and compare"), self._run),
        )
        settings.setFixedWidth(px(340))
        editing = card(label(tr("1. Change the prompt, or leave it to compare models"), "heading"), self.editor)
        column(row(editing, settings, spacing=12), self.note, on=self)

    def enter(self) -> None:
        of_set, setup = self.host.chosen_set, setup_of(self.desk)
        self.editor.show_for(of_set)
        model_choice(tr("Model"), self.desk, self.model)
        if setup.models and not self._has_chosen:
            self.model.setCurrentIndex(max(0, self.model.findData(setup.drafter or setup.models[0].label)))
        self._about_models.setText(tr("To test a prompt you need a model. Press “Set up models…” above."))
        self._about_models.setVisible(not setup.models)
        base = results.baseline(self.desk, of_set) if of_set else None
        about = tr("A changed prompt is compared with the one in use, on the same model.")
        if base:
            other = tr("Otherwise the comparison is with the baseline: {run}.", run=run_wording.run_name(base))
        else:
            other = tr("Otherwise this first run becomes the baseline.")
        self._about_run.setText(f"{about} {other}")
        self._cases = sets.size(self.desk, of_set)
        self._show_size()

    def _show_size(self) -> None:
        n = self._cases * self.samples.value()
        self._size.setText(
            tr("Cases in the set: {cases:,}. Each prompt is asked at least {n:,} times.", cases=self._cases, n=n)
        )

    def has_unsaved_edits(self) -> bool:
        return self.editor.is_changed and self._tried != (self.editor.policy, self.editor.instruction)

    def take_prompt_of(self, run: Run) -> None:
        self.editor.take(run.set, saved_version(self.desk, run.policy_id), run.instruction)

    def show_problem(self, problem: SendableError) -> None:
        kept = f" {_kept()}" if isinstance(problem, ServerError) else ""
        self.note.say(f"{problem}{kept}", "bad")

    def _model_chosen(self) -> None:
        self._has_chosen = True

    def _run(self) -> None:
        of_set = self.host.stored_set()
        setup = structs.replace(
            self._options, model=self.model.currentData(), samples=self.samples.value(), full=self.full.isChecked()
        )
        trial = Trial(of_set.kind, setup, self.editor.policy, self.editor.instruction)

        def finished(tried: prompts.Tried | None) -> None:
            if tried is None:
                self.note.say(f"{tr('Stopped.')} {_kept()}")
                return
            self._tried = trial.policy, trial.instruction
            self.host.show_results(*tried)

        def start(runner: Runner, consent: Consent) -> None:
            def work(desk: Desk, progress: Progress) -> prompts.Tried | None:
                try:
                    return prompts.try_change(desk, of_set, runner, consent, progress)
                except CancelledError:
                    return None

            self.work(tr("Running the set…"), work, finished)

        reach(self, of_set, trial, start)

    def _ask_for_options(self) -> None:
        now = self._options
        temperatures = {
            "0.0": tr("0: nearly the same each time"),
            "0.7": tr("0.7: as real drafts are written"),
            "1.0": tr("1: more varied"),
        }
        temperature = choice(tr("Temperature"), temperatures, str(now.temperature))
        judge = model_choice(tr("Judge"), self.desk, without=tr("No judge"))
        judge.setCurrentIndex(max(0, judge.findData(now.judge)))
        mode = choice(tr("How it judges"), run_wording.judge_modes(), now.judge_mode)
        near = QCheckBox(tr("A notice must also be near what people wrote"))
        masked = QCheckBox(tr("Give even a local model placeholders only"))
        near.setChecked(now.near_reference)
        masked.setChecked(now.masked)

        def keep() -> None:
            self._options = Setup(
                temperature=float(temperature.currentData()),
                judge=judge.currentData() or None,
                judge_mode=mode.currentData(),
                near_reference=near.isChecked(),
                masked=masked.isChecked(),
            )

        boxes = (column(label(box.accessibleName(), "muted"), box, spacing=4) for box in (temperature, judge, mode))
        Dialog(self, tr("More options"), *boxes, near, masked, accept=tr("Save"), action=keep).open()


def _kept() -> str:
    return tr("What was done is kept. Run it again to go on from there.")
