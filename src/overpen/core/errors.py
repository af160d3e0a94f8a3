"""Everything that Overpen raises on purpose."""


class OverpenError(Exception):
    """A fault with a message fit to show to a player, and the input at fault if there is one."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message, field)
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return self.message

    def to_json(self) -> dict[str, dict[str, str | None]]:
        return {"error": {"message": self.message, "field": self.field}}


class InputError(OverpenError):
    """An input, a name, a roll or a file that will not do."""


class RuleError(OverpenError):
    """A rule that breaks its contract, such as one that answers the same dice in two ways."""


class StorageError(OverpenError):
    """Stored data that cannot be read or written."""
