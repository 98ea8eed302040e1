"""`check`: tries a game or a strategy for faults."""
