"""The report's section on the baselines and their controls."""
