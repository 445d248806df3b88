"""Fugues: a subject, its answer and countersubjects, laid out by a plan and completed by the solver."""
