"""One module for each thing that users ask for."""
