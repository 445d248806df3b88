"""`discant template`."""
