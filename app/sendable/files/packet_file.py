"""A packet as a file: JSON Lines, gzipped, then encrypted. The first line is its label, and each other a batch."""

import gzip
import io
import zlib
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import msgspec

from sendable.domain.errors import BadInputError
from sendable.domain.limits import MAX_FILE_MB, MAX_UNZIPPED_MB
from sendable.domain.packets import Batch, Label
from sendable.files import sealing
from sendable.language.translate import tr

_MB = 2**20
_ROWS_A_LINE = 2000
# Above the largest row that the other limits allow. It bounds what is decoded at once.
_LONGEST_LINE = 16 * _MB
_decode_batch = msgspec.json.Decoder(Batch).decode

Seal = Callable[[], bytes]
"""Returns a packet's encrypted bytes. It takes seconds, so call it outside a transaction."""


class PassphraseError(BadInputError):
    """The packet needs a passphrase that hasn't been given."""


class _Version(msgspec.Struct):
    format: int


class Packet:
    """A packet that has been decrypted. Its rows are unpacked a line at a time."""

    def __init__(self, path: Path, passphrases: Sequence[str], newest_format: int) -> None:
        self.path = path
        self._zipped, self.passphrase = self._unseal(passphrases)
        try:
            first = next(self._lines(), b"")
            if msgspec.json.decode(first, type=_Version).format > newest_format:
                raise self.newer()
            self.label = msgspec.json.decode(first, type=Label)
            # Unpacking is quick beside merging, so one that is too large or cut short is refused before any of that.
            deque(self._lines(), maxlen=0)
        except ValueError, RecursionError:
            raise self.damaged() from None

    def batches(self) -> Iterator[Batch]:
        lines = self._lines()
        next(lines)
        try:
            yield from map(_decode_batch, lines)
        except ValueError, RecursionError:
            raise self.damaged() from None

    def damaged(self) -> BadInputError:
        return BadInputError(
            tr("{file} is damaged, or is not a Sendable packet. Ask for it again.", file=self.path.name)
        )

    def newer(self) -> BadInputError:
        return BadInputError(
            tr("{file} was saved by a newer Sendable. Update Sendable to open it.", file=self.path.name)
        )

    def _unseal(self, passphrases: Sequence[str]) -> tuple[bytes, str]:
        name = self.path.name
        try:
            with self.path.open("rb") as file:
                if file.read(len(sealing.AGE_HEADER)) != sealing.AGE_HEADER:
                    raise self.damaged()
                if self.path.stat().st_size > MAX_FILE_MB * _MB:
                    raise _too_large(self.path)
                sealed = sealing.AGE_HEADER + file.read(MAX_FILE_MB * _MB)
        except OSError as error:
            raise BadInputError(tr("{file} can't be read: {reason}", file=self.path, reason=error.strerror)) from None
        if not passphrases:
            raise PassphraseError(tr("{file} needs its passphrase. Your lead has it.", file=name))
        try:
            return sealing.unseal(sealed, passphrases)
        except sealing.WrongPassphraseError:
            message = tr("The passphrase doesn't open {file}. Your lead can look it up in Team.", file=name)
            raise PassphraseError(message) from None
        except sealing.TooSlowError:
            message = tr("This computer is too busy to decrypt {file}. Close other programs and try again.", file=name)
            raise BadInputError(message) from None
        except ValueError:
            raise self.damaged() from None

    def _lines(self) -> Iterator[bytes]:
        size = 0
        try:
            with gzip.GzipFile(fileobj=io.BytesIO(self._zipped)) as file:
                while line := file.readline(_LONGEST_LINE + 1):
                    size += len(line)
                    if len(line) > _LONGEST_LINE or size > MAX_UNZIPPED_MB * _MB:
                        raise _too_large(self.path)
                    yield line
        except OSError, EOFError, zlib.error:
            raise self.damaged() from None


def packed(path: Path, label: Label, batches: Iterable[Batch], passphrase: str) -> Seal:
    """Pack the rows, or refuse a packet that the other side would."""
    zipped = io.BytesIO()
    with gzip.GzipFile(fileobj=zipped, mode="wb", compresslevel=1) as file:
        file.write(msgspec.json.encode(label) + b"\n")
        for batch in batches:
            for start in range(0, len(batch.rows), _ROWS_A_LINE):
                file.writelines(_encoded(Batch(batch.table, batch.columns, batch.rows[start : start + _ROWS_A_LINE])))
        size = file.tell()
    # Encrypting adds 16 bytes to every 64 KiB, and a header.
    if size > MAX_UNZIPPED_MB * _MB or zipped.tell() * 1.001 > MAX_FILE_MB * _MB:
        raise _too_large(path)
    return lambda: sealing.seal(zipped.getvalue(), passphrase)


def _encoded(batch: Batch) -> Iterator[bytes]:
    line = msgspec.json.encode(batch) + b"\n"
    if len(line) <= _LONGEST_LINE or len(batch.rows) == 1:
        yield line
    else:
        half = len(batch.rows) // 2
        for rows in (batch.rows[:half], batch.rows[half:]):
            yield from _encoded(Batch(batch.table, batch.columns, rows))


def _too_large(path: Path) -> BadInputError:
    return BadInputError(
        tr(
            "{file} is over the limit for a packet: {limit} MB, or {unpacked} MB unpacked. Assign fewer cases at once.",
            file=path.name,
            limit=MAX_FILE_MB,
            unpacked=MAX_UNZIPPED_MB,
        )
    )
