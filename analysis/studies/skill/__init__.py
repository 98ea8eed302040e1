"""How much is luck, and how much is skill?"""
