"""What bad values raise. Such a call has changed nothing, but for a run that was cut short."""

from virants._text import message as _message

__all__ = [
    "ArgumentError",
    "BoardError",
    "EndlessWarning",
    "FileError",
    "ForfeitWarning",
    "HillError",
    "JournalWarning",
    "MoveError",
    "ProofError",
    "RulesError",
    "VirantsError",
]


class VirantsError(ValueError):
    """The base of every error here."""

    def __init__(self, *args: object) -> None:
        # A message may repeat the user's input, which can be huge or hold a terminal's codes.
        super().__init__(*(_message(arg) if isinstance(arg, str) else arg for arg in args))


class ArgumentError(VirantsError):
    """A count, time, seed or other plain argument is out of range or of the wrong kind."""


class BoardError(VirantsError):
    """Text or an array that is not a board, or a cell that is not on it."""


class RulesError(VirantsError):
    """A rule that does not exist."""


class MoveError(VirantsError):
    """Something that is not a color, or a move or undo that the game does not allow."""


class HillError(VirantsError):
    """Something that cannot be done to an anthill or an ecosystem, or a run that was cut short."""


class FileError(VirantsError):
    """A checkpoint, record or journal that is damaged, foreign, or from other settings."""


class ProofError(VirantsError):
    """A proof that does not prove its claim: it is cut, damaged, forged or too large."""


class EndlessWarning(UserWarning):
    """Some runs of a sweep were cut short, so their rows tell of no end."""


class ForfeitWarning(UserWarning):
    """A bot lost a game by a fault, so the result may say little of its strength."""


class JournalWarning(UserWarning):
    """A journal was read, but its results may not be all that they seem."""
