"""What is each kind of move, and each card, worth?

A kind's worth is what one seat loses when it alone is barred from it, on the same deals.

\b
--kind claim                            a whole kind
--kind 'claim(row=red, round>=2)'       narrowed by its arguments, or by fields of the view
--kind 'claim by cards_played'          split into one kind for each value
--kind my_function --load mine.py       where my_function(view, move) is true
"""
