"""The statistical model that ranks solutions."""
