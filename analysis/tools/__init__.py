"""The commands that are no studies: listings, stored runs, `check`, `replay`, `env`."""
