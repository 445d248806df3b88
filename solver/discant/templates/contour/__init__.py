"""Contour templates of chant."""
