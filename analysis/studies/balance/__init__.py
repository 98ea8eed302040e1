"""`balance`: search for the smallest change of rules that meets a target."""
