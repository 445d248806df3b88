"""The shipped templates, installed as package data."""
