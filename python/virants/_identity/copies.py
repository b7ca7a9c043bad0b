"""Whether a bot's copy in another process has the same code.

Pickle sends a function or a class as its name, so a pool that was started before an edit would
play the old one.
"""

from typing import NamedTuple

from virants._identity.source import bytecode_digest, source_digest
from virants._identity.survey import Survey
from virants.errors import ArgumentError


class Version(NamedTuple):
    source: str
    bytecode: str


def versions(bot: object) -> dict[str, Version]:
    """Of the user's functions that the bot reaches, those that have a name of their own."""
    codes = Survey(bot).code()
    names = [code.co_qualname for code in codes]
    return {
        name: Version(source_digest(code), bytecode_digest(code))
        for name, code in zip(names, codes, strict=True)
        if names.count(name) == 1
    }


def refuse_outdated(copy: object, originals: dict[str, Version]) -> None:
    """Raises if a function differs in the copy."""
    for name, here in versions(copy).items():
        there = originals.get(name, here)
        # A function that an import hook has rewritten has no source, and cannot be compared.
        is_rewritten = there.source == there.bytecode and here.source != here.bytecode
        if here.source != there.source and here.bytecode != there.bytecode and not is_rewritten:
            problem = f"the executor's processes have another version of {name}"
            raise ArgumentError(f"{problem}: start a new one")
