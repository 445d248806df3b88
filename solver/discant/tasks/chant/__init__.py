"""`discant chant`."""
