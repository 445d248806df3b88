"""Hearing the keys and chords of a score, finished or not."""
