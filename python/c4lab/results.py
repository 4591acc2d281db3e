"""A command's JSON, with its keys as attributes."""

import reprlib
from typing import Any


class Result(dict[str, Any]):
    """A dictionary in which `result.wins` is `result["wins"]`."""

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(f"there is no {key!r} here, only: {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        fields = (f"{key}={reprlib.repr(value)}" for key, value in self.items())
        return f"{type(self).__name__}({', '.join(fields)})"
