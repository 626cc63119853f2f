"""Running a set. Each output is stored as it comes, so a run that stops can be resumed."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sendable.domain.errors import BadInputError, RefusedError
from sendable.domain.evals import Conditions, EvalCase, EvalSet, Member, Output, Run, Score, Setup
from sendable.domain.models import BAD_REPLIES, Model, Sampling, ServerError
from sendable.domain.progress import Progress, unwatched
from sendable.language.translate import tr
from sendable.prompts.template import TEMPLATE_MODEL
from sendable.store import eval_runs, eval_sets, policies
from sendable.store.cases import no_case
from sendable.store.codec import to_json
from sendable.workflows.desk import Desk
from sendable.workflows.door import evals as door
from sendable.workflows.evals import results
from sendable.workflows.evals.grading import Grader
from sendable.workflows.evals.held_out import require_no_held_out_input
from sendable.workflows.evals.trial import Task, Trial, tasks_for
from sendable.workflows.models.saved_models import model_meant, setup_of

if TYPE_CHECKING:
    from sendable.workflows.evals.asking import Asker
    from sendable.workflows.models.batch import Batch, Consent
    from sendable.workflows.models.lines import Line

Made = tuple[Task, Score, str]

_PIECE = 2500
# Any other reason for leaving an output unscored is the server's, and may pass.
_LASTING = (None, *BAD_REPLIES, "no_option", "criterion", "no_reference", "judge")


def models_of(desk: Desk | None, setup: Setup) -> list[Model | None]:
    """Return the model to ask, which is None for the template, and the judge. With no desk, none is saved."""
    saved = setup_of(desk).models if desk else []
    judge = model_meant(setup.judge, setup.judge_url, saved) if setup.judge else None
    return [model_meant(setup.model, setup.url, saved), judge]


class Runner:
    """One trial, on models that have just been reached. It holds no connection to the workspace."""

    def __init__(self, trial: Trial, lines: Sequence[Line | None] = (None, None)) -> None:
        trial.require_sound()
        self.trial, self.lines = trial, lines
        self._line, self._judge = line, judge = lines
        self.grader = Grader(trial.policy, near_reference=trial.setup.near_reference)
        self.holds_values = trial.kind != "notice"
        """What would go outside wasn't written with placeholders."""
        judged_outside = bool(judge and judge.outside and not self.holds_values)
        if judged_outside and (line is None or trial.setup.judge_mode != "single"):
            raise RefusedError(
                tr("An outside judge can read only a model's draft with placeholders, and no reference.")
            )
        self._masked: bool | None = None
        if line:
            self._masked = not self.holds_values and (line.outside or judged_outside or trial.setup.masked)

    @property
    def family_warning(self) -> str:
        if self._judge is None:
            return ""
        from sendable.workflows.judge.judging import family_warning

        return family_warning(self._line, self._judge)

    @property
    def conditions(self) -> Conditions:
        trial, line, judge = self.trial, self._line, self._judge
        return Conditions(
            setup=trial.setup,
            model=line.name if line else TEMPLATE_MODEL,
            digest=line.digest if line else None,
            prompt=trial.prompt_version,
            rules=trial.rules_version,
            temperature=line.sampling(Sampling(trial.setup.temperature)).temperature if line else None,
            masked=self._masked,
            judge=judge.name if judge else None,
            judge_digest=judge.digest if judge else None,
            same_family=bool(self.family_warning),
        )

    def prompts(self, case: EvalCase) -> list[str]:
        """Return a request as it would go out, for the warning."""
        return [self._asker.prompt(Task(Member("", case.question, False, False), case, "plain", 0, False))]

    def check(self, desk: Desk, consent: Consent = "none") -> None:
        """Refuse a prompt or a judge that can't be used, before anything is stored."""
        desk.require_lead()
        require_no_held_out_input(desk, self.trial.instruction)
        if self.trial.policy != desk.policy:
            from sendable.workflows.policy_editing import require_adoptable

            require_adoptable(desk, self.trial.policy)
        if self._judge:
            from sendable.workflows.judge.judging import Judging, wiring_summary

            if missed := Judging(desk, self._judge).missed_in_wiring(consent):
                raise RefusedError(f"{self._judge.name}: {wiring_summary(missed)}")

    def work(
        self,
        desk: Desk,
        run: Run,
        consent: Consent = "none",
        parallel: int | None = None,
        progress: Progress = unwatched,
    ) -> Run:
        """Get the outputs that the run still lacks."""
        then, now = run.conditions, self.conditions
        if (then.digest, then.judge_digest, then.masked) != (now.digest, now.judge_digest, now.masked):
            raise RefusedError(
                tr("The model has changed since run {number} began. Start a new run.", number=run.number)
            )
        members, hidden = eval_sets.members(desk.workspace, run.version_id), eval_sets.hidden_questions(desk.workspace)
        cases = door.cases_to_grade(desk, (member.id for member in members))
        tasks = [
            task
            for it in members
            if it.id in cases
            for task in tasks_for(self.trial, it, cases[it.id], held=it.question in hidden, masked=self._masked)
        ]
        self._do(desk, run, tasks, consent, parallel, progress)
        if protected := [task for task in tasks if task.member.protected and task.variant == "plain"]:
            failing = {it.case.id for it in results.development(desk, run) if results.mostly(False, it.marks())}
            again = [task._replace(variant="rerun") for task in protected if task.member.id in failing]
            self._do(desk, run, again, consent, parallel, progress)
        if self._line:
            from sendable.workflows.models.lines import change_since

            if changed := change_since(desk, self._line):
                raise ServerError(changed)
        return finish(desk, run)

    @cached_property
    def _asker(self) -> Asker:
        from sendable.workflows.evals.asking import Asker

        return Asker(self.trial, self.grader, self._line, self._judge, bool(self._masked))

    def _do(
        self, desk: Desk, run: Run, tasks: list[Task], consent: Consent, parallel: int | None, progress: Progress
    ) -> None:
        done = {output[:3] for output in eval_runs.outputs(desk.workspace, run.id)}
        todo = [task for task in tasks if (task.member.id, task.variant, task.sample) not in done]
        before = len(tasks) - len(todo)
        if not any(self.lines):
            for start in range(0, len(todo), _PIECE):
                made = []
                for at, task in enumerate(todo[start : start + _PIECE], before + start):
                    progress(at, len(tasks))
                    made.append((task, *self.grader.template(task)))
                store(desk, run, made)
            return
        from sendable.workflows.models.batch import run_batch

        in_doubt: list[Made] = []

        async def answer(batch: Batch, task: Task) -> None:
            if answered := await self._asker.answer(batch, task):
                if answered[0].unscored in _LASTING:
                    store(desk, run, [(task, *answered)])
                else:
                    in_doubt.append((task, *answered))

        run_batch(
            desk,
            todo,
            answer,
            consent=consent,
            parallel=parallel or setup_of(desk).parallel,
            progress=lambda count, _: progress(before + count, len(tasks)),
        )
        # Had the server gone down, these would have been left for the resumed run to ask again.
        store(desk, run, in_doubt)


def begin(desk: Desk, of_set: EvalSet, trial: Trial, conditions: Conditions) -> Run:
    workspace = desk.workspace
    with desk.transaction() as person:
        desk.require_lead()
        # With every case erased, an empty run would be finished, and might become the baseline.
        first_case(desk, of_set)
        run_id = workspace.append(
            "eval_runs",
            version_id=eval_sets.versions(workspace, of_set.id)[-1].id,
            policy_id=policies.keep_with_base(workspace, trial.policy, person.id),
            instruction_id=workspace.add_text(no_case(workspace), trial.instruction),
            conditions=to_json(conditions),
            by_id=person.id,
        )
    return results.find_run(desk, run_id)


def store(desk: Desk, run: Run, made: Iterable[Made]) -> None:
    outputs = ((Output(it.member.id, it.variant, it.sample, score), it.owner, text) for it, score, text in made)
    with desk.transaction():
        eval_runs.add_outputs(desk.workspace, run.id, outputs)


def finish(desk: Desk, run: Run) -> Run:
    with desk.transaction():
        eval_runs.finish(desk.workspace, run.id)
    return run._replace(finished=True)


def first_case(desk: Desk, of_set: EvalSet) -> EvalCase:
    """Return a case whose prompt can stand in a warning."""
    for member in sorted(eval_sets.current_members(desk.workspace, of_set.id), key=lambda member: member.held):
        if case := door.cases_to_grade(desk, [member.id]).get(member.id):
            return case
    raise BadInputError(tr("The set has no cases."))
