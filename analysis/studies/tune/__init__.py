"""`tune`: optimise a strategy's parameters, and confirm the gain on fresh deals."""
