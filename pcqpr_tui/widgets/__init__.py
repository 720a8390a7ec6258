"""Parts of screens. They draw what they are given, and never call a model."""
