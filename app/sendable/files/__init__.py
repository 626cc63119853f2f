"""Reading and writing tables and policy folders."""
