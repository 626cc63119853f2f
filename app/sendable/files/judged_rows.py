"""Files of verdicts, picks and votes, for `stats judge`, `order` and `rank`."""

from collections import Counter

from sendable.domain.errors import BadInputError
from sendable.domain.votes import LEFT_SHARES
from sendable.files.named_columns import Columns, TableReader, identifier, one_of, read_columns, true_or_false
from sendable.language.text import fold
from sendable.language.translate import tr

_PICKS = {1: ["1"], 2: ["2"]}
_WINNERS = {
    "left": ["left", "l", "model a", "left is better", "왼쪽", "좌", "왼쪽이 낫다"],
    "right": ["right", "r", "model b", "right is better", "오른쪽", "우", "오른쪽이 낫다"],
    "tie": ["tie", "draw", "both bad", "tie (bothbad)", "무승부", "비김", "비슷하다", "둘 다 나쁘다"],
}


def read_verdicts(read_table: TableReader) -> Columns:
    words = {"true": ["unsupported"], "false": ["supported"]}
    return read_columns(
        read_table, *(true_or_false(name, empty=True, missing=False, **words) for name in ("label", "verdict"))
    )


def read_picks(read_table: TableReader) -> Columns:
    picks = (one_of(name, _PICKS, empty=True) for name in ("pick_original", "pick_swapped"))
    return read_columns(read_table, one_of("gold", _PICKS), *picks)


def read_votes(read_table: TableReader, most_models: int) -> tuple[list[tuple[str, str, float]], int]:
    """Return each vote with the left's share of the win, and how many set a model against itself and are left out."""
    found = read_columns(read_table, identifier("left"), identifier("right"), one_of("winner", _WINNERS))
    # `gpt-4` and `GPT-4` are one model, under its commonest spelling.
    spellings = Counter(found["left"] + found["right"])
    usual = {fold(name): name for name in sorted(spellings, key=lambda name: (spellings[name], name))}
    if len(usual) > most_models:
        raise BadInputError(
            tr(
                "{file} names {n:,} models, and the limit is {limit}.",
                file=found.file_name,
                n=len(usual),
                limit=most_models,
            )
        )
    names = {name: usual[fold(name)] for name in spellings}
    rows = zip(found["left"], found["right"], found["winner"], strict=True)
    votes = [(names[left], names[right], LEFT_SHARES[won]) for left, right, won in rows if names[left] != names[right]]
    if not votes:
        raise found.bad(0, "right", tr("A vote needs two different models."))
    return votes, len(found) - len(votes)
