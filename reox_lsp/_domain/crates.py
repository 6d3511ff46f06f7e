"""What a crate's manifest promises about the language that its code may use."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Dialect:
    edition: int = 2021
    # The lower of `rust-version` and a pinned toolchain; None when the crate states neither.
    oldest_rust: tuple[int, int] | None = None
    # The name by which the package's programs import its library.
    library: str = ""

    def supports(self, major: int, minor: int) -> bool:
        return self.oldest_rust is None or self.oldest_rust >= (major, minor)
