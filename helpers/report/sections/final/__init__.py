"""The report's section on the final evaluation."""
