"""The report's section on the votes, copies and shortcuts."""
