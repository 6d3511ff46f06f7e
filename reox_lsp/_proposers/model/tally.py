"""What became of the patches that a model sent."""

from dataclasses import dataclass


@dataclass
class Tally:
    sent: int = 0
    applied: int = 0
    # Some that apply are never built: they repeat an earlier one, or their code has changed.
    built: int = 0
    compiled: int = 0
    # These compiled only after the compiler's own suggestions.
    mended: int = 0

    def __str__(self) -> str:
        mended = f", {self.mended} of them after the compiler's own suggestions" * bool(self.mended)
        return (
            f"{self.applied} of {self.sent} patches applied; {self.compiled} of {self.built} compiled{mended}"
        )
