"""Interactive views for Jupyter. They load nothing from the network."""

from virants.widgets._hill import Hill
from virants.widgets._play import Play
from virants.widgets._replay import Replay

__all__ = ["Hill", "Play", "Replay"]
