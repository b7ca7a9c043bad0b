"""What a path may be."""

import os

StrPath = str | os.PathLike[str]
