"""The knowledge base, installed as package data."""
