"""Teaching a local model the script format with LoRA."""
