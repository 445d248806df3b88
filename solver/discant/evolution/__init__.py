"""One small evolutionary search. It knows no music: a genome is a tuple of genes."""
