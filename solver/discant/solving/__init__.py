"""From a score with unknowns and its rules to ranked solutions."""
