"""`moves`: what is each kind of move, and each card at the deal, worth?"""
