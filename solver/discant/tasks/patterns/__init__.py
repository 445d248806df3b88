"""`discant patterns`."""
