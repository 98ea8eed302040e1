"""Small games whose exact answers are known. `truths` works them out without meeplesim."""
