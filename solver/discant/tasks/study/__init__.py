"""The statistics of a listening test."""
