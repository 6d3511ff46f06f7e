"""Faults that a person can mend. They are errors, never verdicts."""


class ReoxError(Exception):
    """One line that names the cause and the mend; `detail` holds a tool's own words."""

    def __init__(self, message: str, detail: str = "") -> None:
        super().__init__(message, detail)
        self.message = message
        self.detail = detail

    def __str__(self) -> str:
        return self.message
