"""Mergeable summaries, and the estimates that come from them."""
