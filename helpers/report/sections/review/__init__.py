"""The report's section on disputed documents and the review queue."""
