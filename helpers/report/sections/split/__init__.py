"""The report's section on the split."""
