"""Studies, statistics, figures and reports. Nothing here knows a game by name."""
