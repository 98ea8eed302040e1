"""A folder for each study. The docstring of its `__init__.py` is the help of its command."""
