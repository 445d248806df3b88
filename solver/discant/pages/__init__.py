"""The HTML page that shows, marks and plays results."""
