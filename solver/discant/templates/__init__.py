"""What is known of a piece before its notes are."""
