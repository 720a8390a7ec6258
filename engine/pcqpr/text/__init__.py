"""Plain text: reading it from files and finding words in it."""
