"""Inductive logic programming: clauses that tell examples apart."""
