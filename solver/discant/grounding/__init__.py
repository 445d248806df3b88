"""From a score with unknowns and a rule set to a Problem."""
