"""`discant vary`."""
