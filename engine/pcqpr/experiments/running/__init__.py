"""Running cases, here or elsewhere, into a file that survives interruption."""
