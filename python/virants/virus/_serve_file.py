"""Runs `file.py:function` as a program: `python -m virants.virus._serve_file FILE FUNCTION`."""

import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from virants.virus._entrants import entrant
from virants.virus._serve import has_served, reserve_stdout, serve


def _module_name(path: Path) -> str:
    """The name that `import` would give it, unless that hides a module as `random.py` would."""
    is_taken = path.stem in sys.modules or path.stem in sys.stdlib_module_names
    # The other name is the one by which a process that the bot spawns knows the main file.
    return "__mp_main__" if is_taken or "." in path.stem else path.stem


def _load(path: Path) -> ModuleType:
    """Imports the file. It stands as `__main__` too, where its own pickles may look for it."""
    name = _module_name(path)
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = importlib.util.module_from_spec(spec)
    if name != path.stem:
        module.__spec__ = None
    sys.modules[name] = sys.modules["__main__"] = module
    # From the text, since cached bytecode misses an edit within a second that keeps the size.
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def main(file: str, name: str, *flags: str) -> None:
    reserve_stdout()  # the file may print as it loads
    path = Path(file).resolve()
    sys.argv[:] = [file]
    sys.path.insert(0, str(path.parent))
    module = _load(path)
    if has_served():
        return
    if not hasattr(module, name):
        raise SystemExit(f"{file} has no function {name!r}")
    bot = getattr(module, name)
    bot = bot() if isinstance(bot, type) else bot
    if "--load-only" in flags:
        entrant(bot)  # refuses what is no bot
        bot = "greedy"
    serve(bot)


if __name__ == "__main__":
    main(*sys.argv[1:])
