"""`discant why-not`."""
