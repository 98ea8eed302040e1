"""Which findings depend on a rule that is only assumed?"""
