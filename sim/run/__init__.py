"""Playing many chunks in order, on threads or on a cluster."""
