"""`tournament`: rank strategies, each against each."""
