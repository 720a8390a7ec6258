"""The screen on which a person rates plans."""
