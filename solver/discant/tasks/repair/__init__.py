"""`discant repair`."""
