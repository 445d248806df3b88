"""Reading notation files. Each reader fills a Sheet, which `assembly` makes into a Score."""
