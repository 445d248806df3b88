"""The pages of a blind listening test."""
