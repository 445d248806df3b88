"""Where the shipped Prolog lies."""

from importlib import import_module
from pathlib import Path


def package_folder(name: str) -> Path:
    return Path(import_module(name).__path__[0])


KNOWLEDGE_BASE = package_folder("discant._kb")
SHIPPED = package_folder("discant._rules")
