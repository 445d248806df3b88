"""Finding what comes again in a piece, from its notes as points in time and pitch."""
