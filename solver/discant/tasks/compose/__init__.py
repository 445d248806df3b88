"""`discant compose`."""
