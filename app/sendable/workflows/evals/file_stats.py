"""The statistics of evals, on anyone's file."""

from typing import TYPE_CHECKING

from sendable.domain.errors import BadInputError
from sendable.files.named_columns import Columns, TableReader, identifier, number, read_columns, true_or_false
from sendable.language.translate import tr
from sendable.stats import gate, sampling
from sendable.stats.gate import Gate
from sendable.stats.sampling import Figure

if TYPE_CHECKING:
    from sendable.stats.horizon import Horizon

_PASSED = true_or_false(
    "passed", empty=True, true=["pass", "passed", "통과", "성공", "합격"], false=["fail", "failed", "실패", "불합격"]
)


def _read_samples(read_table: TableReader) -> Columns:
    return read_columns(read_table, identifier("case"), identifier("sample", empty=True, missing=True), _PASSED)


def _group_results(found: Columns) -> dict[str, list[bool | None]]:
    results: dict[str, list[bool | None]] = {}
    are_numbered = any(found["sample"])
    first: dict[tuple[str, str], int] = {}
    for index, (case, sample, passed) in enumerate(zip(found["case"], found["sample"], found["passed"], strict=True)):
        # A footnote, not a sample that went unscored.
        if sample is None and passed is None and are_numbered:
            continue
        if sample is not None and (earlier := first.setdefault((case, sample), index)) != index:
            problem = tr(
                "Row {row} has the same case and sample. One sample counts once.", row=found.row_number(earlier)
            )
            raise found.bad(index, "sample", problem)
        results.setdefault(case, []).append(passed)
    return results


def compare_files(base: TableReader, new: TableReader, tolerance: float) -> Gate:
    return gate.compare(_group_results(_read_samples(base)), _group_results(_read_samples(new)), tolerance)


def pass_at_k(read_table: TableReader, k: int) -> tuple[Figure, Figure, int, float]:
    """Return pass@k, pass^k, how many cases had too few scored samples, and the unscored share."""
    columns = _read_samples(read_table)
    results = _group_results(columns)
    found = sampling.pass_at_k(results.items(), k)
    if found is None:
        most = max((len(samples) - samples.count(None) for samples in results.values()), default=0)
        raise BadInputError(
            tr(
                "{file} has no case with {k} scored samples. The most is {most}.",
                file=columns.file_name,
                k=k,
                most=most,
            )
        )
    return *found, gate.unscored_share(results)


def horizon(read_table: TableReader) -> tuple[Horizon, int]:
    """Return the fit, and how many rows lacked a time or a result."""
    from sendable.stats.horizon import horizon

    found = read_columns(read_table, number("seconds", empty=True), _PASSED)
    for index, seconds in enumerate(found["seconds"]):
        if seconds is not None and seconds <= 0:
            raise found.bad(index, "seconds", tr("A time must be more than zero."))
    rows = [row for row in zip(found["seconds"], found["passed"], strict=True) if None not in row]
    return horizon([seconds for seconds, _ in rows], [passed for _, passed in rows]), len(found["passed"]) - len(rows)
