"""The reference code of Split Decisions: text classification when annotators disagree.

Its name is `split_decisions`. The book calls it `helpers`, which gives the same objects.
"""

import ast as _ast
from importlib import import_module
from pathlib import Path as _Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._public import *  # noqa: F403
else:
    # pandas and scikit-learn take seconds to load, so those imports are read here, and each is run on use.
    _MODULES = {
        imported.name: f".{statement.module}"
        for statement in _ast.parse(_Path(__file__).with_name("_public.py").read_bytes()).body
        if isinstance(statement, _ast.ImportFrom)
        for imported in statement.names
    }
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> Any:
        if name in _MODULES:
            return getattr(import_module(_MODULES[name], __name__), name)
        if any(module.startswith(f".{name}.") for module in _MODULES.values()):
            import_module("._public", __name__)  # So that `helpers.labels.agreement` follows a bare import.
            return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*__all__, *globals()})


if __name__ == "helpers":  # In a clone, this is the folder's name.
    import_module("split_decisions._alias")
