"""`discant fugue`."""
