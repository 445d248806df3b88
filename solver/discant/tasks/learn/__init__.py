"""`discant learn`."""
