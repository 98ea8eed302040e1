"""`routes`: which ways of scoring can win, at each player count?"""
