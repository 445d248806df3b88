"""`discant query`."""
