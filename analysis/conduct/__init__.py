"""What all studies share: declaring one, playing its plan, and making a result."""
