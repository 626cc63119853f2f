"""How much input is accepted. Each limit is well above what a team really brings."""

MAX_FILE_MB = 200
MAX_UNZIPPED_MB = 1000
MAX_WORKBOOK_MEMORY_MB = 4000
MAX_ROWS = 500_000
MAX_CELLS = 20_000_000
MAX_MERGED_CELLS = 5_000_000
# In a zip, HTML or XML file.
MAX_SHEETS = 1000
# A ledger or a settlement file, as CSV or TSV.
MAX_DAY_MB = 1000
MAX_DAY_ROWS = 5_000_000
MAX_COLUMNS = 200
# Below the 32,767 UTF-16 units of an Excel cell, even if every character takes two.
MAX_TEXT = 16_000
MAX_NAME = 200
# In a CSV cell that is left out, or a line of a ledger. DuckDB has the same limit.
MAX_LINE = 2_000_000
# In one JSON object's `drafts`.
MAX_LISTED_DRAFTS = 100
MAX_JSON_NESTING = 8
MAX_TOML_NESTING = 16
MAX_TOML_MB = 1
