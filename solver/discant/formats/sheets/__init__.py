"""What the readers share: a sheet of noteheads, and making a score of it."""
