"""Developing a melody, after Ralley's interactive genetic algorithm."""
