"""Showing a page of ours in the user's browser."""

import os
import sys
import threading
import webbrowser


def open_in_browser(address: str) -> None:
    """With no desktop it does nothing, since webbrowser would start a text browser in this terminal."""
    if sys.platform == "darwin" or {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"} & {*os.environ}:
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
