"""The review screen and its panels."""
