"""The first study of a review: a panel of players, and who wins among them."""
