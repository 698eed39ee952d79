"""The report's section on groups of annotators."""
