"""The report's section on agreement."""
