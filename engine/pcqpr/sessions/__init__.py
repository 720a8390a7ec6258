"""Saved conversations: recording, reading, finding, resuming and exporting them."""
