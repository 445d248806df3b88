"""Search over a Problem. Nothing here knows any music."""
