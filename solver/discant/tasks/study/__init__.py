"""`discant study`: the statistics of a listening test."""
