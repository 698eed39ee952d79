"""The report's section on annotators."""
