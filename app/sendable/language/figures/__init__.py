"""Reads the quantities in Korean and English running text, however they are spelled."""

from sendable.language.figures.figure import Figure
from sendable.language.figures.reader import read_amount, read_figures

__all__ = ["Figure", "read_amount", "read_figures"]
