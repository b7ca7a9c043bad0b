"""Writing files so that a crash leaves the old one or the new one, never half of either."""

import os
import stat
from contextlib import suppress

StrPath = str | os.PathLike[str]


def write_atomically(path: StrPath, content: bytes) -> None:
    target = os.path.realpath(path)
    mode = None
    with suppress(FileNotFoundError):
        mode = os.stat(path).st_mode
    if mode is not None and not stat.S_ISREG(mode):
        # A pipe or a device cannot be replaced, and a folder should raise the usual error.
        with open(path, "wb") as file:
            file.write(content)
        return
    if mode is not None:
        # Replacing a file needs only the right to its folder, which would undo a `chmod 444`.
        os.close(os.open(path, os.O_WRONLY))
    draft = os.path.join(os.path.dirname(target), f".virants-{os.urandom(8).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if mode is not None:
            os.chmod(draft, stat.S_IMODE(mode))
        os.replace(draft, target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):
            os.unlink(draft)
