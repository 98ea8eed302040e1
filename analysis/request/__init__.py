"""What users ask for: the shared arguments, changes and `--vary`."""
