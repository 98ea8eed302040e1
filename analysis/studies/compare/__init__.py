"""What does a rule change do?

Each CHANGE is played on the same deals as the base. It is a named variant, a rules file,
OPTION=VALUE, or a loaded copy of the game. Join several with ';', and put 'LABEL: ' in front
to name one. --variant, --rules and --set change the base, and so every CHANGE too. The
largest effect comes first. Two folders from `simulate --out` are compared without playing.

\b
meeplesim compare cardcassonne open-cards no-wilds joker_points=20
meeplesim compare cardcassonne --nudge --metric seat_gap
meeplesim compare RUN_A RUN_B
"""
