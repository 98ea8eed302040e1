"""What games and strategies are made of: state, bit sets, chance, moves and pictures."""
