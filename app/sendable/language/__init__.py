"""Korean and English: figures, particles, distance and translation."""
