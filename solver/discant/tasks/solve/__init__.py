"""`discant solve`."""
