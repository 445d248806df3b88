"""`discant rules`."""
