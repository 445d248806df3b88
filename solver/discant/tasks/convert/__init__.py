"""`discant convert`."""
