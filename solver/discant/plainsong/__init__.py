"""Chant templates: reading them, making them, and compiling them into problems."""
