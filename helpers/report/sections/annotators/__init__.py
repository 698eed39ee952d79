"""The report's section on annotators."""

from typing import Any

Annotator = dict[str, Any]
"""A row of the table. Beside `annotator`, `votes` and `verdict`, its columns depend on the kind of label."""
