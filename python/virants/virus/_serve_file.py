"""Runs `file.py:function` as a program: `python -m virants.virus._serve_file FILE FUNCTION`."""

import importlib.util
import sys
from pathlib import Path

from virants.virus._serve import reserve_stdout, serve


def main(file: str, name: str) -> None:
    reserve_stdout()  # the file may print as it loads
    path = Path(file).resolve()
    sys.argv[:], sys.path[:0] = [file], [str(path.parent)]
    # Under a name of its own, so that a `random.py` does not replace the standard module.
    spec = importlib.util.spec_from_file_location("__bot__", path)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    if not hasattr(module, name):
        raise SystemExit(f"{file} has no function {name!r}")
    bot = getattr(module, name)
    serve(bot() if isinstance(bot, type) else bot)


if __name__ == "__main__":
    main(*sys.argv[1:])
