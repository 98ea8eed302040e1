"""`simulate`: who wins, by how much, and is any seat favoured?"""
