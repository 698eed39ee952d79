"""report.html, and what keeps it and report.json fit to be sent on."""
