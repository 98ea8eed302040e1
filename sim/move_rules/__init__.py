"""Rules such as `claim(row=red)`: reading them, and finding the legal moves that fit them."""
