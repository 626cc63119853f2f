"""The checks on a notice's text."""
