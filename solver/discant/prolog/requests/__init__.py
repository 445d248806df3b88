"""A typed method for each request that kb/server.pl answers, by subject."""
