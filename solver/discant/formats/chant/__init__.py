"""gabc and Volpiano."""
