"""Reading a file's bytes, and its text."""

import io
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sendable.domain.errors import BadInputError
from sendable.files.table import bad_row, check_megabytes, not_a_table
from sendable.language.translate import tr

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_SAMPLE_BYTES = 2**16
# What shows that a sample is in an encoding, since other text hardly ever decodes to it.
_EVIDENCE = {"utf_8": re.compile("[^\x00-\x7f\ufffd]"), "cp949": re.compile("[가-힣](?=[가-힣])")}
_QUOTED_CELL = re.compile(rb'(?<![^,;\t|\r\n])"(?:[^"]+|"")*+(?:"|\Z)')


def read_bytes(path: Path, most_bytes: int) -> bytes:
    """Return the file's start. The caller asks for one byte more than it accepts, to tell a file that is too big."""
    try:
        with path.open("rb") as file:
            return file.read(most_bytes)
    except OSError as error:
        raise BadInputError(tr("{file} can't be read: {reason}", file=path, reason=error.strerror)) from None


def read_within(path: Path, most_mb: int) -> bytes:
    """Return the whole file. One that is too big is refused unread, or if it is a pipe, once that shows."""
    with suppress(OSError):
        check_megabytes(path, path.stat().st_size, most_mb)
    data = read_bytes(path, most_mb * 2**20 + 1)
    check_megabytes(path, len(data), most_mb)
    return data


def decode(data: bytes) -> str | None:
    best = _best_reading(data)
    return None if best is None else str(best)


def lines_of(text: str) -> Iterator[str]:
    """Return the lines one at a time, with their ends. StringIO would take four bytes for each character."""
    return io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")


def decode_table_text(path: Path, data: bytes) -> str:
    return str(_require_reading(path, data))


def require_encoding(path: Path, data: bytes) -> str:
    return _require_reading(path, data).encoding


def _require_reading(path: Path, data: bytes) -> CharsetMatch:
    best = _best_reading(data)
    # Almost any bytes are valid CP1252 or UTF-16, so one invalid byte would garble all of a Korean file.
    if (best is None or best.encoding in ("cp1252", "utf_16")) and not (
        best and best.bom and best.encoding == "utf_16"
    ):
        _refuse_invalid_byte(path, data, is_decodable=best is not None and best.encoding == "cp1252")
    if best is None:
        raise not_a_table(path)
    return best


def _refuse_invalid_byte(path: Path, data: bytes, *, is_decodable: bool) -> None:
    """Raise an error that names the row, if `data` is UTF-8 or CP949 but for a few bytes."""
    if b"\0" in data[:_SAMPLE_BYTES] or data.startswith(b"%PDF"):
        return
    results = []
    for encoding, evidence in _EVIDENCE.items():
        try:
            data.decode(encoding)
        except UnicodeDecodeError as error:
            offset = error.start
            start = data.rfind(b"\n", 0, max(offset - _SAMPLE_BYTES, 0)) + 1
            sample = (data[: min(start, _SAMPLE_BYTES)] + data[start : offset + _SAMPLE_BYTES]).decode(
                encoding, "replace"
            )
            error_count = sample.count("\ufffd")
            is_evident = len(evidence.findall(sample)) > error_count
            if is_evident or (not is_decodable and error_count * 10 < len(sample)):
                results.append((not is_evident, error_count, offset))
    if results:
        offset = min(results)[-1]
        problem = tr(
            "The byte 0x{byte:02X} is not valid in this file's text encoding. Retype the broken character, or "
            "download the file again.",
            byte=data[offset],
        )
        before = _QUOTED_CELL.sub(b"", data[:offset])
        raise bad_row(path, (before.count(b"\n") or before.count(b"\r")) + 1, problem)


def _best_reading(data: bytes) -> CharsetMatch | None:
    from charset_normalizer import from_bytes

    encodings = ["ascii", "utf_8", "cp949", "cp1252", "utf_16"]
    readings = from_bytes(data, cp_isolation=encodings, threshold=1.0, language_threshold=1.1)
    # The bytes of é are also a syllable in CP949, which may score better. The reverse hardly happens by chance.
    return next((it for it in readings if it.encoding == "utf_8" and b"\0" not in data), readings.best())


def read_plain_text(path: Path, most_bytes: int) -> str:
    data = read_bytes(path, most_bytes + 1)
    text = decode(data) if len(data) <= most_bytes else None
    if text is None or "\0" in text:
        raise BadInputError(tr("{file} is too long, or is not a plain text file.", file=path.name))
    return text
