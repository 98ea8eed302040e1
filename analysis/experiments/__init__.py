"""Several studies as one: a list of experiments from a file, and the list that `review` makes."""
