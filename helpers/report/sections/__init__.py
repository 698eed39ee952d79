"""The report's sections. Each has its content's types, its `figures`, its `findings` and its template."""

from typing import Any

Report = dict[str, Any]
