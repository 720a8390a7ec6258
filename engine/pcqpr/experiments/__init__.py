"""Self-play: reading cases, running them, and scoring the results."""
