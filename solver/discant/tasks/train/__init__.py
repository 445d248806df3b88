"""`discant train`."""
