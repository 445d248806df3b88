"""From what a user gives to a score with its setting: key, cantus, species and ranges."""
