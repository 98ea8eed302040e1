"""Any game as an environment for outside trainers."""
