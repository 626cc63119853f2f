"""Scoring drafts that were written elsewhere as a run: from a file, or from what reviewers pasted in."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from sendable.domain.errors import BadInputError
from sendable.domain.evals import Conditions, EvalCase, EvalSet, Member, Run, Score, Setup, digest
from sendable.domain.progress import Progress, unwatched
from sendable.files.eval_sets import SetFile
from sendable.files.table import bad_row
from sendable.language.translate import tr
from sendable.prompts.choices import ask_choice
from sendable.prompts.placeholders import fill
from sendable.prompts.reply import read_reply
from sendable.prompts.template import TEMPLATE_MODEL
from sendable.store import eval_sets, eval_sources
from sendable.workflows.desk import Desk, tidy_name
from sendable.workflows.door import evals as door
from sendable.workflows.evals import running, sets
from sendable.workflows.evals.grading import Grader, grade_choice
from sendable.workflows.evals.trial import Task, Trial


class _Draft(NamedTuple):
    member: Member
    case: EvalCase
    text: str
    reply_id: str | None = None


def score_file(
    desk: Desk, file: SetFile, of_set: EvalSet | None, model: str = "", progress: Progress = unwatched
) -> list[Run]:
    """Make a run for each model in the file. Without a set, the file's own cases are the set."""
    with desk.transaction():
        of_set = of_set or sets.mirror(desk, file)
        known: dict[str, list[tuple[Member, EvalCase]]] = {}
        for member, case in _cases(desk, of_set):
            for name in {case.name, case.key}:
                known.setdefault(name, []).append((member, case))
        by_model: dict[str, list[_Draft]] = {}
        for entry in (entry for entry in file.entries if entry.drafts):
            found = known.get(entry.case.name, [])
            found = [it for it in found if it[1].name == entry.case.name] or found
            if len(found) != 1:
                raise bad_row(file.path, entry.row, str(sets.no_such_case(entry.case.name)), origin=entry.origin)
            for named, text in entry.drafts:
                by_model.setdefault(tidy_name(model or named or file.path.stem), []).append(_Draft(*found[0], text))
        if not by_model:
            raise BadInputError(tr("{file} has no “draft” column to check.", file=file.path.name))
        return [_score(desk, of_set, name, drafts, progress) for name, drafts in by_model.items()]


def pasted_models(desk: Desk, of_set: EvalSet) -> list[str]:
    return eval_sources.pasted_models(desk.workspace, (case.case_id for case, _ in sets.about(desk, of_set).cases))


def score_pasted(desk: Desk, of_set: EvalSet, model: str, progress: Progress = unwatched) -> Run:
    """Make a run of what reviewers pasted from a model for the set's cases."""
    with desk.transaction():
        hidden = eval_sets.hidden_questions(desk.workspace)
        # A pasted draft can be read in its review, so it is no held-out result.
        cases = {
            Task(member, case, "plain", 0, False).owner: (member, case)
            for member, case in _cases(desk, of_set)
            if member.question not in hidden
        }
        found = [it for it in door.pasted_to_grade(desk, model, cases) if it.values == cases[it.case_id][1].values]
        if not found:
            raise BadInputError(tr("No draft from {model} was pasted for this set's cases.", model=model))
        drafts = [_Draft(*cases[it.case_id], it.text, it.reply_id) for it in found]
        prompts = {it.prompt_version for it in found}
        prompt = prompts.pop() if len(prompts) == 1 else None
        return _score(desk, of_set, model, drafts, progress, prompt, all(it.masked for it in found))


def _cases(desk: Desk, of_set: EvalSet) -> list[tuple[Member, EvalCase]]:
    members = eval_sets.current_members(desk.workspace, of_set.id)
    cases = door.cases_to_grade(desk, (member.id for member in members))
    return [(member, cases[member.id]) for member in members if member.id in cases]


def _score(
    desk: Desk,
    of_set: EvalSet,
    model: str,
    drafts: Sequence[_Draft],
    progress: Progress,
    prompt: str | None = None,
    masked: bool | None = None,
) -> Run:
    if model.casefold() == TEMPLATE_MODEL:
        raise BadInputError(tr("Name the model that wrote the reply."))
    grader = Grader(desk.policy, near_reference=False)
    counts: dict[str, int] = {}
    made = []
    for done, draft in enumerate(drafts):
        progress(done, len(drafts))
        task = Task(draft.member, draft.case, "plain", counts.get(draft.member.id, 0), False)
        counts[draft.member.id] = task.sample + 1
        made.append((task, *_graded(grader, task, draft)))
    trial = Trial(of_set.kind, Setup(model=model, samples=max(counts.values())), desk.policy)
    conditions = Conditions(
        setup=trial.setup, model=model, prompt=prompt, rules=trial.rules_version, masked=masked, pasted=True
    )
    run = running.begin(desk, of_set, trial, conditions)
    running.store(desk, run, made)
    return running.finish(desk, run)


def _graded(grader: Grader, task: Task, draft: _Draft) -> tuple[Score, str]:
    case, text, reply = task.case, draft.text, draft.reply_id
    if case.options:
        asked = ask_choice(case.input, case.options, case.answer, case.lang, numbered=text[:1].isdigit(), seed=None)
        return grade_choice(text, asked, case.human_accuracy), text
    facts = task.facts(grader.policy) if case.values else None
    if facts and not reply and ("{{" in text or "<notice>" in text):
        with suppress(BadInputError):
            wording = read_reply(text, "", grader.policy)
            text, reply = fill(wording, facts, grader.policy), digest(wording)
    score = grader.text(text, case, facts)
    score.reply = reply
    return score, text
