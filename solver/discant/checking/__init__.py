"""Running the rules on written notes."""
