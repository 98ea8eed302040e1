"""What all studies share: playing their jobs, and making a result of them."""
