"""What a journal can see of a Python bot or model."""

from typing import NamedTuple


class Identity(NamedTuple):
    journal_id: str | None
    """The user's word for it, which stands for all its parts."""
    parts: dict[str, str]
    """Digests, under names that fit a sentence, such as "the value of DEPTH"."""
    doubt: str | None
    """Why it is not self-contained, in words that follow "it"."""
