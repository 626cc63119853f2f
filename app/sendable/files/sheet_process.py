"""The process in which a workbook is decrypted and parsed. It imports little of the app, so that it starts quickly.

A small workbook can ask for any amount of memory: with one far-away cell, or one long text that every cell shares.
The parser then ends its process, which must not be the one that holds the user's typing.
"""

import io
import pickle
import sys
import zipfile
from typing import Any, Literal

from sendable.files.sheet import OLE_SIGNATURE, ZIP_SIGNATURE, MergedRange, Sheet
from sendable.files.sheet_metadata import add_xls_metadata, add_xlsx_metadata

# The first argument, by which the frozen program knows to be this process.
FLAG = "--parse-workbook"
# Excel encrypts a workbook that is only write-protected with this password, and opens it without asking.
_DEFAULT_PASSWORD = "VelvetSweatshop"

Sheets = list[Sheet]
# Every visible sheet; or the name, rows and columns of a sheet that is too big; or why there are none.
Answer = Sheets | tuple[str, int, int] | Literal["unreadable", "too big", "zip bomb", "encrypted"]


def main() -> None:
    most_bytes, *limits = map(int, sys.argv[2:])
    _cap_memory(most_bytes)
    # The password arrives on standard input because other users can see a process's arguments.
    data, password = pickle.load(sys.stdin.buffer)
    answer: Answer
    try:
        answer = _parse(data, *limits)
        if answer == "unreadable" and data.startswith(OLE_SIGNATURE):
            answer = _parse_encrypted(data, password, limits)
    except MemoryError:
        raise
    except Exception:
        # The libraries raise many unrelated exception types for a malformed file.
        answer = "unreadable"
    pickler = pickle.Pickler(pickled := io.BytesIO())
    # With no memo, a text counts against the cap once for each cell that has it.
    pickler.fast = True
    pickler.dump(answer)
    sys.stdout.buffer.write(pickled.getbuffer())


def _cap_memory(most_bytes: int) -> None:
    # Windows has no such limit, and macOS doesn't enforce it.
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if not 0 <= soft < most_bytes:
            resource.setrlimit(resource.RLIMIT_AS, (most_bytes, hard))
        # A core file would hold customers' rows.
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _parse_encrypted(data: bytes, password: str | None, limits: list[int]) -> Answer:
    import msoffcrypto  # type: ignore[import-untyped]

    file = msoffcrypto.OfficeFile(io.BytesIO(data))
    if not file.is_encrypted():
        return "unreadable"
    for candidate in filter(None, (password, _DEFAULT_PASSWORD)):
        try:
            file.load_key(password=candidate)
            file.decrypt(decrypted := io.BytesIO())
        except msoffcrypto.exceptions.InvalidKeyError:
            continue
        return _parse(decrypted.getvalue(), *limits)
    return "encrypted"


def _parse(data: bytes, max_unzipped_bytes: int, most_rows: int, most_columns: int, most_cells: int) -> Answer:
    from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

    archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(ZIP_SIGNATURE) else None
    if archive and sum(part.file_size for part in archive.infolist()) > max_unzipped_bytes:
        return "zip bomb"
    sheets: Sheets = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in book.sheets_metadata:
            if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=True)
            if not sheet.end:
                continue
            rows, columns = sheet.end[0] + 1, sheet.end[1] + 1
            most_cells -= rows * columns
            if rows > most_rows or columns > most_columns or most_cells < 0:
                return about.name, rows, columns
            grid: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            for row in grid:
                if CellError in map(type, row):
                    row[:] = [cell.value if isinstance(cell, CellError) else cell for cell in row]
            merged_ranges = [MergedRange(*start, *end) for start, end in sheet.merged_cell_ranges]
            sheets.append(Sheet(about.name, grid, merged_ranges))
    except (CalamineError, OSError, ValueError) as error:
        # The parser has a limit of its own, of 100 million cells, and no class for that error.
        return "too big" if "limit exceeded" in str(error) else "unreadable"
    if archive:
        add_xlsx_metadata(archive, sheets)
    else:
        add_xls_metadata(data, book.sheet_names, sheets)
    return sheets


if __name__ == "__main__":
    main()
