"""Tables and charts, and their forms in the terminal, in JSON and in HTML."""
