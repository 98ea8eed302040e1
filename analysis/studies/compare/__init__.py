"""`compare`: what does a rule change do?"""
