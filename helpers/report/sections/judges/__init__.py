"""The report's section on models as annotators."""
