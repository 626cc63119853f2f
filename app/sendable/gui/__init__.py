"""The window. It holds no rules: whatever it can do, a workflow does."""
