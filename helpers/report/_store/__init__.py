"""A report's folder on disk: its state, its split, and its files."""
