"""A command's JSON, with its keys as attributes."""

import html
import reprlib
from typing import Any, Self

_BRIEFLY = reprlib.Repr()
_BRIEFLY.maxother = 200


class Result(dict[str, Any]):
    """A dictionary in which `result.wins` is `result["wins"]`.

    Printed, it reads as the command's own output does.
    """

    _text = ""

    def told_as(self, text: str) -> Self:
        self._text = text.rstrip()
        return self

    def __str__(self) -> str:
        return self._text or repr(self)

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{html.escape(str(self))}</pre>'

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(f"there is no {key!r} here, only: {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    def __repr__(self) -> str:
        fields = (f"{key}={_BRIEFLY.repr(value)}" for key, value in self.items())
        return f"{type(self).__name__}({', '.join(fields)})"
