"""The page of each result."""
