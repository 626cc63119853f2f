"""The screen for reconciling: a new run, the open items and the saved runs."""
