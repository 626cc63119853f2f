"""The tables in a zip file."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path, PurePosixPath

from sendable.domain.errors import BadInputError, PasswordRequiredError
from sendable.domain.limits import MAX_FILE_MB
from sendable.files.plain_text import decode
from sendable.files.sheet import Sheet
from sendable.files.sheet_builder import SizeCounter
from sendable.files.table import (
    build_password_error,
    build_unzipped_size_error,
    check_sheet_count,
    locate_sheet,
    not_a_table,
)
from sendable.language.text import clean
from sendable.language.translate import tr

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls")
# As often a note as a table, so one that can't be read is a warning and not an error.
_AMBIGUOUS_SUFFIXES = (".txt", ".html", ".htm", ".xml")
_UNSUPPORTED_SUFFIXES = (".zip", ".gz", ".7z", ".json", ".jsonl", ".ndjson", ".ods", ".xlsb")
_WORKBOOK_PARTS = {"[content_types].xml", "xl/workbook.xml", "mimetype"}
_IS_ENCRYPTED, _HAS_UTF8_NAME = 0x1, 0x800
_AES_METHOD = 99
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, OSError, EOFError, ValueError, RuntimeError)


def open_archive(path: Path, data: bytes) -> zipfile.ZipFile | None:
    """Return the zip file in `data`, or None if it is a workbook."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
    except _ZIP_ERRORS:
        raise not_a_table(path) from None
    return archive if _WORKBOOK_PARTS.isdisjoint(map(str.lower, archive.namelist())) else None


def read_archive_sheets(
    path: Path, archive: zipfile.ZipFile, password: str | None, parse_member: Callable[[Path, bytes], list[Sheet]]
) -> tuple[list[Sheet], list[str]]:
    """Return the sheets of all members, named after them, and a warning for each member that may hold lost rows."""
    members = _list_members(archive)
    check_sheet_count(path, len(members))
    if sum(info.file_size for _, info in members) > MAX_FILE_MB * 2**20:
        raise build_unzipped_size_error(path, MAX_FILE_MB)
    counter = SizeCounter(path)
    sheets: list[Sheet] = []
    warnings = []
    for name, info in members:
        suffix = PurePosixPath(name).suffix.lower()
        location = locate_sheet(path, name)
        if suffix in _UNSUPPORTED_SUFFIXES:
            warnings.append(tr("{file} was not read. Unpack the zip file to read it.", file=location))
            continue
        data = _extract_member(path, archive, info, password)
        try:
            member_sheets = parse_member(Path(name), data)
        except PasswordRequiredError:
            raise build_password_error(path, password) from None
        except BadInputError as error:
            if suffix in _TABLE_SUFFIXES:
                raise BadInputError(f"{path.name}: {error}") from None
            warnings.append(tr("{file} was not read: {reason}", file=location, reason=error))
            continue
        for sheet in member_sheets:
            counter.add(len(sheet.grid), sum(map(len, sheet.grid)))
            sheet.name = f"{name}/{sheet.name}" if len(member_sheets) > 1 else name
        sheets += member_sheets
        check_sheet_count(path, len(sheets))
    if len({sheet.name for sheet in sheets}) < len(sheets):
        raise BadInputError(tr("{file} holds two files of the same name. Unpack it.", file=path.name))
    if not sheets:
        raise BadInputError("\n".join([tr("{file} holds no CSV, TSV or Excel file.", file=path.name), *warnings]))
    return sheets, warnings


def _list_members(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """Return the members that may be tables, without macOS's metadata and Excel's lock files."""
    members = []
    for info in archive.infolist():
        name = info.filename
        if not name.lower().endswith((*_TABLE_SUFFIXES, *_AMBIGUOUS_SUFFIXES, *_UNSUPPORTED_SUFFIXES)):
            continue
        if not name.isascii() and not info.flag_bits & _HAS_UTF8_NAME:
            # zipfile decodes such a name as CP437. Korean Windows writes CP949, and macOS writes UTF-8.
            name = decode(info.orig_filename.encode("cp437")) or name
        member_path = PurePosixPath(clean(name).replace("\\", "/"))
        if "__MACOSX" not in member_path.parts and not member_path.name.startswith((".", "~$")):
            members.append((str(member_path), info))
    return members


def _extract_member(path: Path, archive: zipfile.ZipFile, info: zipfile.ZipInfo, password: str | None) -> bytes:
    if info.compress_type == _AES_METHOD:
        raise BadInputError(tr("{file} is encrypted with AES. Unpack it with your zip program.", file=path.name))
    try:
        with archive.open(info, pwd=password.encode() if password else None) as file:
            # The stated size bounds the read, whatever the compressed data holds.
            return file.read(info.file_size + 1)
    except _ZIP_ERRORS:
        raise build_password_error(path, password) if info.flag_bits & _IS_ENCRYPTED else not_a_table(path) from None
