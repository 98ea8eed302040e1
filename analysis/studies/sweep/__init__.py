"""`sweep`: follow the metrics along one or two options or parameters."""
