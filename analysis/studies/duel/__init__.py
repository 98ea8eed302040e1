"""`duel`: play two strategies until it is clear which is stronger, or that they are close."""
