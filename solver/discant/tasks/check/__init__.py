"""`discant check`."""
