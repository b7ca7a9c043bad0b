"""What bad values raise. The call that raises one of these has changed nothing."""

__all__ = [
    "ArgumentError",
    "BoardError",
    "FileError",
    "ForfeitWarning",
    "HillError",
    "MoveError",
    "RulesError",
    "VirantsError",
]


class VirantsError(ValueError):
    """The base of every error here."""


class ArgumentError(VirantsError):
    """A count, time, seed or other plain argument is out of range or of the wrong kind."""


class BoardError(VirantsError):
    """Text or an array that is not a board, or a cell that is not on it."""


class RulesError(VirantsError):
    """A rule that does not exist."""


class MoveError(VirantsError):
    """Something that is not a color, or a move or undo that the game does not allow."""


class HillError(VirantsError):
    """Something that cannot be done to an anthill."""


class FileError(VirantsError):
    """A checkpoint, record or journal that is damaged, foreign, or from other settings."""


class ForfeitWarning(UserWarning):
    """A bot lost a game by a fault, so the result may say little of its strength."""
