"""Who wins, by how much, and is any seat favoured?

\b
meeplesim simulate cardcassonne --games 1M --report report.html
meeplesim simulate lost-cities-board --players all -s expert -s greedy
"""
