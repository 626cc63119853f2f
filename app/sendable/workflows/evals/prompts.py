"""Trying a changed prompt against the one in use, and adopting or restoring one."""

from typing import NamedTuple

from msgspec import structs

from sendable.domain.errors import BadInputError
from sendable.domain.evals import Conditions, EvalSet, Run
from sendable.domain.label import Label
from sendable.domain.policy import Policy
from sendable.domain.progress import Progress
from sendable.language.text import changes
from sendable.language.translate import LANGUAGE_NAMES, Lang, tr
from sendable.workflows import policy_editing
from sendable.workflows.answering import within_limit
from sendable.workflows.desk import Desk
from sendable.workflows.evals import comparing, results, running
from sendable.workflows.evals.running import Runner
from sendable.workflows.evals.trial import Trial
from sendable.workflows.models.batch import Consent
from sendable.workflows.prompting import format_example_titles


class Tried(NamedTuple):
    base: Run | None
    new: Run


def instruction_in_use(desk: Desk, of_set: EvalSet) -> str:
    """A set that isn't of notices has no prompt in the policy, so its baseline's is the one in use."""
    base = results.baseline(desk, of_set)
    return base.instruction if base else ""


def with_prompt_of(policy: Policy, other: Policy) -> Policy:
    return structs.replace(policy, prompt=other.prompt, examples=other.examples)


def parts_of(policy: Policy) -> dict[str, tuple[str, Label]]:
    """Return the pieces of a policy's prompt that a lead edits, each with its title."""
    parts = {
        "template": (tr("The instructions"), policy.prompt.template),
        "confirmed": (tr("The rule for a known cause"), policy.prompt.confirmed),
        "unconfirmed": (tr("The rule for an unknown cause"), policy.prompt.unconfirmed),
    }
    for index, (title, example) in enumerate(zip(format_example_titles(policy), policy.examples, strict=True)):
        parts[str(index)] = title, example.text
    return parts


def with_part(policy: Policy, part: str, lang: Lang, text: str) -> Policy:
    wording = structs.replace(parts_of(policy)[part][1], **{lang: within_limit(text)})
    if not part.isdecimal():
        return structs.replace(policy, prompt=structs.replace(policy.prompt, **{part: wording}))
    examples = list(policy.examples)
    examples[int(part)] = structs.replace(examples[int(part)], text=wording)
    return structs.replace(policy, examples=examples)


def prompt_changes(before: Trial, after: Trial) -> list[tuple[str, str]]:
    """Return the pieces that differ, each under its title, as words kept, `removed` and `added`."""
    if after.kind != "notice":
        return _changed_lines(before.instruction, after.instruction) if before.instruction != after.instruction else []
    old, new = (
        {
            f"{title} · {name}": text.of(lang)
            for title, text in parts_of(it.policy).values()
            for lang, name in LANGUAGE_NAMES.items()
        }
        for it in (before, after)
    )
    return [
        piece
        for title in old | new
        if old.get(title) != new.get(title)
        for piece in ((f"[{title}]\n", ""), *_changed_lines(old.get(title, ""), new.get(title, "")), ("\n\n", ""))
    ]


def _changed_lines(before: str, after: str) -> list[tuple[str, str]]:
    """Leave out the lines that are the same, or a change at the end of a long prompt would be out of sight."""
    pieces = changes(before, after)
    for at, (text, change) in enumerate(pieces):
        lines = text.split("\n")
        ending, beginning = lines[:1] * (at > 0), lines[-1:] * (at < len(pieces) - 1)
        if not change and len(lines) > len(ending + beginning) + 1:
            pieces[at] = "\n".join([*ending, "…", *beginning]), ""
    return pieces


def is_in_use(desk: Desk, run: Run) -> bool:
    if run.set.kind != "notice":
        return run.instruction == instruction_in_use(desk, run.set)
    return with_prompt_of(desk.policy, policy_editing.saved_version(desk, run.policy_id)) == desk.policy


def try_change(desk: Desk, of_set: EvalSet, runner: Runner, consent: Consent, progress: Progress) -> Tried:
    """Run a trial. A changed prompt is set against the one in use, which is run first if it never was like this."""
    runner.check(desk, consent)
    base = results.baseline(desk, of_set)
    in_use = runner.trial._replace(policy=desk.policy, instruction=instruction_in_use(desk, of_set))
    halves = 1
    if in_use != runner.trial and not runner.lines[0]:
        raise BadInputError(tr("The template doesn't read the prompt, so it can't test your change. Choose a model."))
    if in_use != runner.trial and (base or of_set.kind == "notice"):
        control = Runner(in_use, runner.lines)
        alike = [run for run in results.every_run(desk, of_set) if _is_like(desk, run, control.conditions)]
        base = base if base in alike else alike[-1] if alike else None
        if base is None or not base.finished:
            halves = 2
            base = base or running.begin(desk, of_set, in_use, control.conditions)
            base = control.work(desk, base, consent, progress=lambda done, total: progress(done, 2 * total))
    stopped = [it for it in results.every_run(desk, of_set) if not it.finished and it.conditions == runner.conditions]
    run = next((it for it in stopped if not comparing.is_out_of_date(desk, it)), None)
    run = run or running.begin(desk, of_set, runner.trial, runner.conditions)
    run = runner.work(
        desk, run, consent, progress=lambda done, total: progress(done + (halves - 1) * total, halves * total)
    )
    return Tried(base, run)


def adopt(desk: Desk, run: Run) -> None:
    """Use a run's prompt from now on, with the rest of the policy as it is, and make the run the baseline."""
    if run.conditions.pasted:
        raise BadInputError(tr("A run of pasted drafts has no prompt to adopt."))
    with desk.transaction():
        results.make_baseline(desk, run)
        if run.set.kind == "notice":
            policy_editing.adopt(desk, with_prompt_of(desk.policy, policy_editing.saved_version(desk, run.policy_id)))


def _is_like(desk: Desk, run: Run, wanted: Conditions) -> bool:
    # The scorecard's extra questions don't touch what is compared.
    setup = structs.replace(run.conditions.setup, full=wanted.setup.full)
    return structs.replace(run.conditions, setup=setup) == wanted and not comparing.is_out_of_date(desk, run)
