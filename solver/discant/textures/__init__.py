"""Whole textures from a corpus: its states and transitions, and paths through them that fit a form."""
