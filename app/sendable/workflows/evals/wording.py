"""The figures of evals in the user's words, for the window and the command line alike."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from sendable.language.translate import tr, trn
from sendable.stats.gate import Gate
from sendable.stats.sampling import Figure

if TYPE_CHECKING:
    from sendable.stats.horizon import Horizon

Unit = Literal["rate", "points", "seconds", "tokens"]

_MOST_NAMED = 20


def percent(share: float) -> str:
    """Round, but never to all or nothing."""
    share = round(share, 9)
    return f"{min(max(share, 0.001), 0.999):.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"


def points(difference: float) -> str:
    return f"{round(difference * 100, 1) or 0:+.1f}".replace("-", "−")


def seconds_text(seconds: float) -> str:
    return tr(
        "{n} s", n=f"{seconds:,.0f}" if seconds >= 100 else f"{seconds:.1f}" if seconds >= 1 else f"{seconds:.2f}"
    )


SAY: dict[Unit, Callable[[float], str]] = {
    "rate": percent,
    "points": points,
    "seconds": seconds_text,
    "tokens": "{:,.0f}".format,
}


def with_count(said: str, n: int) -> str:
    return tr("{said} (n = {n:,})", said=said, n=n)


def figure_text(figure: Figure, unit: Unit = "rate") -> str:
    say = SAY[unit]
    if figure.interval is None:
        return with_count(say(figure.value), figure.n)
    low, high = map(say, figure.interval)
    return tr("{value} ({low} to {high}, n = {n:,})", value=say(figure.value), low=low, high=high, n=figure.n)


def headline(gate: Gate) -> str:
    if gate.verdict == "regressed":
        return tr("Regressed: it got worse.")
    if gate.verdict == "inconclusive":
        return tr("Can't tell yet.")
    if gate.interval and gate.interval[0] > 0:
        return tr("OK: it got better.")
    allowed = round(gate.tolerance * 100, 4)
    if gate.interval and gate.interval[1] < 0:
        return tr("OK: a little worse, but by less than {n:g} points.", n=allowed)
    return tr("OK: not clearly better, and at most {n:g} points worse.", n=allowed)


def gate_sentences(gate: Gate) -> list[str]:
    cases, unscored = gate.cases, gate.unscored
    if gate.interval is None or gate.delta is None:
        return [tr("The two runs have no scored case in common.")]
    said = [
        tr(
            "The pass rate went from {base} to {new} (n = {n:,}): {delta} points, and between {low} and {high} "
            "allowing for chance (95%).",
            base=percent(gate.base or 0),
            new=percent(gate.new or 0),
            n=gate.n,
            delta=points(gate.delta),
            low=points(gate.interval[0]),
            high=points(gate.interval[1]),
        )
    ]
    if gate.more_needed:
        said.append(
            trn("About {n} more case would settle it.", "About {n} more cases would settle it.", gate.more_needed)
        )
    if max(cases) > gate.n:
        said.append(
            tr(
                "The runs have {base:,} and {new:,} cases. Only those that both scored count, and uses of one pasted "
                "reply count once.",
                base=cases[0],
                new=cases[1],
            )
        )
    if any(unscored):
        said.append(
            tr("Unscored replies: {base} before, {new} now.", base=percent(unscored[0]), new=percent(unscored[1]))
        )
    return said


def gate_warnings(gate: Gate) -> list[str]:
    return [tr("Many more replies are unscored than before, so this can't count as OK.")] * gate.lost_replies


def moved_lines(gate: Gate) -> list[str]:
    return [
        tr("Fixed ({n:,}): {cases}", n=len(gate.fixed), cases=some_of(gate.fixed)),
        tr("Broken ({n:,}): {cases}", n=len(gate.broken), cases=some_of(gate.broken)),
    ]


def some_of(names: list[str]) -> str:
    return (", ".join(names[:_MOST_NAMED]) or "-") + (", …" if len(names) > _MOST_NAMED else "")


def left_out_sentences(left_out: int, k: int) -> list[str]:
    return [tr("Cases left out for having fewer than {k} scored samples: {n:,}.", k=k, n=left_out)] * bool(left_out)


def horizon_text(found: Horizon) -> str:
    if found.p50_seconds is None or found.interval is None:
        reasons = {
            "no_data": tr("No fit: there are no timed results."),
            "all_passed": tr("No fit: every one passed, so the horizon is beyond the longest time."),
            "all_failed": tr("No fit: every one failed, so the horizon is below the shortest time."),
            "one_time": tr("No fit: every one took the same time."),
            "separated": tr("No fit: all the short ones passed and all the long ones failed. More results are needed."),
            "no_decline": tr("No fit: longer ones don't fail more often."),
            "out_of_range": tr("No fit: the pass rate is not one half anywhere near the measured times."),
        }
        return with_count(reasons[found.no_fit or "no_data"], found.n)
    low, high = found.interval
    if low is None or high is None:
        return tr(
            "Can't tell yet. The best guess is {value}, but {n:,} results don't bound it. Try four times as many.",
            value=seconds_text(found.p50_seconds),
            n=found.n,
        )
    return tr("Half pass at {figure}.", figure=figure_text(Figure(found.p50_seconds, (low, high), found.n), "seconds"))
