"""Plain values: pitches, keys and scores."""
