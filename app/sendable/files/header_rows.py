"""Finding a sheet's header, which may span two rows."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import zip_longest
from typing import NamedTuple

from sendable.domain.limits import MAX_COLUMNS, MAX_TEXT
from sendable.files.sheet import MergedRange, Sheet
from sendable.files.table import ROWS_ABOVE_HEADER, Cell
from sendable.language.text import clean

# Says whether a cell is a column name that the caller knows.
IsHeader = Callable[[str], bool]
# How many names are known, and how many cells are filled.
Score = tuple[int, int]

# The first cell of each row of PayPal's STL and TRR reports. CH has the column names and SB the data.
ROW_TYPES = frozenset(("RH", "FH", "SH", "CH", "SB", "SF", "SC", "RF", "RC", "FF"))
_MAX_NAME_LENGTH = 80
# A number, date, id or `key: value` pair. A column name may have a digit, as in `주소1` or `3월`.
_VALUE = re.compile(r"^[\W\d]*\d[\W\d]*원?$|\d{3}|\d[-./:,]\d\d|[-_#]\d|@|^[^(]*:")


class Header(NamedTuple):
    names: list[str]
    first_index: int
    last_index: int
    """The index of the last header row in the grid, or -1 if the grid has no header."""
    score: Score
    has_row_types: bool = False


def find_header(sheet: Sheet, is_header: IsHeader) -> Header:
    """Return the first row, or pair of rows, with the most known names, or else with the most cells."""

    def is_known(name: str) -> bool:
        return 0 < len(name) < _MAX_NAME_LENGTH and is_header(name)

    rows = sheet.grid[:ROWS_ABOVE_HEADER]
    scores = [_score_row(row, is_known) for row in rows]
    row_types = [str(row[0]).strip() if row else "" for row in rows]
    if "CH" in row_types and ROW_TYPES.issuperset(filter(None, row_types)):
        index = row_types.index("CH")
        return Header(_clean_names(rows[index]), index, index, scores[index], has_row_types=True)
    if not rows:
        return Header([], 0, 0, (0, 0))
    merged_ranges = [merged for merged in sheet.merged_ranges if merged.top < ROWS_ABOVE_HEADER]
    pairs = {}
    for index in range(len(rows) - 1):
        upper_ranges = [merged for merged in merged_ranges if merged.top == index]
        if names := _join_rows(rows[index], rows[index + 1], upper_ranges, is_known):
            pairs[index] = names
    row_scores = list(scores)
    for index, names in pairs.items():
        scores[index] = max(scores[index], _score_row(names, is_known))
    score = max(scores)
    first = scores.index(score)
    if first in pairs and first + 1 in pairs and scores[first + 1] == score:
        first += 1
    elif first not in pairs and first - 1 in pairs and row_scores[first] == score:
        first -= 1
    names = pairs.get(first) or _clean_names(rows[first])
    # A cell merged down into the header holds its name in the row above.
    for column, above in enumerate(rows[first - 1][: len(names)] if first else []):
        if not names[column] and isinstance(above, str) and is_known(above):
            names[column] = _clean_names([above])[0]
    return Header(names, first, first + (first in pairs), score)


def _score_row(row: Sequence[Cell], is_known: IsHeader) -> Score:
    filled = [cell for cell in row[:MAX_COLUMNS] if cell != ""]
    known = sum(isinstance(cell, str) and is_known(cell) for cell in filled)
    # One known word in a wide row is more likely a value, such as a cause called `fee`.
    return known if known > 1 or len(filled) <= 2 else 0, len(filled)


def _clean_names(row: Sequence[Cell]) -> list[str]:
    # A row or a cell that is past its limit is refused later.
    return [" ".join(clean(str(cell)[: MAX_TEXT + 1]).split()) for cell in row[: MAX_COLUMNS + 1]]


def _join_rows(
    upper_row: Sequence[Cell], lower_row: Sequence[Cell], merged_ranges: list[MergedRange], is_known: IsHeader
) -> list[str] | None:
    """Return the column names if the rows are a two-row header. `merged_ranges` start in `upper_row`."""
    for row in (lower_row, upper_row):
        if len(row) > MAX_COLUMNS or not all(_is_label(cell, is_known) for cell in row):
            return None
    columns = list(zip_longest(_clean_names(upper_row), _clean_names(lower_row), fillvalue=""))
    upper, lower = [name for name, _ in columns], [name for _, name in columns]
    if not any(upper) or not any(lower):
        return None
    groups = _find_groups(upper, lower, merged_ranges)
    group_of = {column: group for group in groups for column in group}
    parents = [upper[group_of[column].start] if column in group_of else name for column, name in enumerate(upper)]
    joined = [" ".join(dict.fromkeys(filter(None, pair))) for pair in zip(parents, lower, strict=True)]
    ungrouped = [column for column, name in enumerate(upper) if name and column not in group_of]
    stacked = [column for column in ungrouped if lower[column] not in ("", upper[column])]
    has_tall_cell = len(stacked) < len(ungrouped)
    if len(set(filter(None, upper))) == 1 and upper[next(column for column, name in enumerate(lower) if name)]:
        # A single text at the table's left edge is a title.
        return None

    def has_known_name(column: int) -> bool:
        return is_known(joined[column]) or is_known(lower[column])

    if any(
        is_known(upper[column]) and not has_known_name(column) and not lower[column].startswith(("(", "["))
        for column in stacked
    ):
        return None
    has_known_join = any(
        is_known(joined[column]) and joined[column] != upper[column] for column in (*group_of, *stacked)
    )
    has_merged_group = any(merged.right > merged.left and merged.left in group_of for merged in merged_ranges)
    is_certain = has_known_join or has_merged_group or (has_tall_cell and not stacked)
    if not (groups or (has_tall_cell and has_known_join)) or not (is_certain or sum(map(is_known, lower)) > 1):
        return None
    # The upper row may be a line of notes, so without evidence it only qualifies repeated names.
    qualifies_unknown = is_certain or has_tall_cell
    counts = Counter(name or parent for parent, name in zip(parents, lower, strict=True))

    def choose_name(column: int) -> str:
        name = lower[column]
        if not name or counts[name] > 1 or is_known(joined[column]):
            return joined[column]
        return name if is_known(name) or not qualifies_unknown else joined[column]

    return list(map(choose_name, range(len(columns))))


def _is_label(cell: Cell, is_known: IsHeader) -> bool:
    return isinstance(cell, str) and len(cell) < _MAX_NAME_LENGTH and (not _VALUE.search(cell) or is_known(cell))


def _find_groups(upper: list[str], lower: list[str], merged_ranges: list[MergedRange]) -> list[range]:
    """Return the column ranges in which one name of `upper` stands over several of `lower`."""
    merged_ends = {merged.left: merged.right + 1 for merged in merged_ranges}
    groups = []
    start = 0
    while start < len(upper):
        end = start + 1
        if upper[start] and lower[start]:
            # CSV has no merged cells: a group's name is followed by empty cells, or is repeated.
            fillers = ("", upper[start]) if start in merged_ends or not merged_ends else (upper[start],)
            limit = min(merged_ends.get(start, len(upper)), len(upper))
            while end < limit and upper[end] in fillers and lower[end]:
                end += 1
        if end > start + 1 and len(set(lower[start:end])) > 1:
            groups.append(range(start, end))
        start = end
    return groups
