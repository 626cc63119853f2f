"""The workspace file: its schema and its queries."""
