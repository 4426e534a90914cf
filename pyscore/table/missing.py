"""What each choice of `missing=` means. Other modules ask these properties, and never compare the names."""

from enum import StrEnum


class Missing(StrEnum):
    DROP = "drop"
    AVAILABLE = "available"
    EM = "em"

    @property
    def complete(self) -> bool:
        """Only complete rows are kept. A dataset that happens to lack no value is marked so too."""
        return self is Missing.DROP

    @property
    def per_family(self) -> bool:
        """Each family has its own rows, so no one covariance serves them all."""
        return self is Missing.AVAILABLE

    @property
    def estimated(self) -> bool:
        """The moments are estimates, which no set of rows or counts reproduces."""
        return self is Missing.EM

    def __repr__(self) -> str:
        return repr(self.value)
