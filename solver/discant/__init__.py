"""Constraint and logic programming for music.

The public names are listed in `__init__.pyi`. Each is imported on first use, so that the command line can
start Prolog before NumPy loads.
"""

import lazy_loader

from discant.display import ShownInNotebook

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _notebook_html(shown: object) -> str:
    from discant.views.notebook import notebook_html

    return notebook_html(shown)


ShownInNotebook.draw = _notebook_html
