"""`originality`."""
