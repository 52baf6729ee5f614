"""What all reports share: frozen data that turns into versioned JSON and back."""

from dataclasses import asdict, dataclass
from typing import Any, Self

from pydantic import TypeAdapter

SCHEMA = 1


@dataclass(frozen=True, kw_only=True)
class Report:
    schema: int = SCHEMA

    @property
    def ok(self) -> bool:
        """False if the core gave a wrong answer."""
        return True

    def to_json(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return asdict(self)

    @classmethod
    def from_json(cls, data: Any) -> Self:
        return TypeAdapter(cls).validate_python(data)
