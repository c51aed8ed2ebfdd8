from __future__ import annotations

import json
from typing import Any


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"A {type(value).__name__} cannot be written as JSON.")


def dumps(value: object) -> str:
    """Also writes the arrays and numbers of NumPy and PyTorch."""
    return json.dumps(value, default=_plain)
