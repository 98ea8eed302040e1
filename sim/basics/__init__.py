"""Errors, messages, spelling and output files: what every other room needs."""
