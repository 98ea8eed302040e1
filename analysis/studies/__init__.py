"""One module for each command that plays games."""
