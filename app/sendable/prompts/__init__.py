"""Writing a notice from a policy's wording and a case's facts."""
