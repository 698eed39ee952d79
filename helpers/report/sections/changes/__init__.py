"""The report's section on what has changed since the last run."""
