"""The part of reconciliation that runs in DuckDB: reading rows, the journal, and the comparison."""
