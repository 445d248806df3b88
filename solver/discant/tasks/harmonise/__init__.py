"""`harmonise`: four parts from a tune, a bass, a progression or a partly written score."""
