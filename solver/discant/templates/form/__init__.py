"""Form templates: repeats and phrase ends."""
