"""Reads a table of cards as people save it: `files` finds the cells, `rows` the cards, and `cells`
what each column holds."""
