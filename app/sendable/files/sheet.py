"""The cells of one sheet, HTML table or text file, before its header is known."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

ZIP_SIGNATURE, OLE_SIGNATURE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


class MergedRange(NamedTuple):
    """Zero-based and inclusive."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Sheet:
    name: str
    grid: list[list[Any]]
    """From A1 on. A merged range has its value in its top left cell only."""
    merged_ranges: list[MergedRange] = field(default_factory=list)
    hidden_rows: set[int] = field(default_factory=set)
    """Indexes in `grid`."""
    unevaluated_formulas: dict[int, int] = field(default_factory=dict)
    """For each row index, the column index of its first formula that has no stored value."""
    preamble: str = ""
    """The text that precedes an HTML table."""
