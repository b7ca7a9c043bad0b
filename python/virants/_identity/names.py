"""The names in a function's code, and the things of others that it may safely name."""

import builtins
import dis
from dataclasses import dataclass, field
from types import CodeType

from virants._identity.source import with_nested

# None of these reads a file, starts a program, or looks a name up by its text.
_BUILTINS = """abs all any ascii bin bool bytearray bytes callable chr complex dict divmod enumerate
    filter float format frozenset hex int isinstance iter len list map max min next oct ord pow
    print range repr reversed round set slice sorted str sum tuple zip""".split()  # noqa: SIM905
_ERRORS = [name for name in dir(builtins) if name.endswith(("Error", "Exception", "Iteration"))]
_VIRUS = """Analysis Batch Board Color Engine Game Outcome Rules Solution estimate perfect_game
    sample solve solve_moves""".split()  # noqa: SIM905
_ANTS = ["Ant", "Anthill", "Ecosystem", "Kind", "Throw"]
HARMLESS = {"builtins": _BUILTINS + _ERRORS, "virants.virus": _VIRUS, "virants.ants": _ANTS}
_RISKY_ATTRIBUTES = {"load", "load_all", "f_globals", "f_builtins", "f_back"}

Variable = tuple[str, str]
"""How it is reached (GLOBAL, DEREF or ATTR), and its name."""


@dataclass
class Names:
    paths: set[tuple[str, ...]] = field(default_factory=set)
    """Each global that is read, with the attributes that follow it: ("math", "pi")."""
    attributes: set[str] = field(default_factory=set)
    assigned: set[Variable] = field(default_factory=set)
    doubt: str | None = None


def names_in(code: CodeType) -> Names:
    """Those of the functions inside it too."""
    names = Names()
    for inner in with_nested(code):
        path: tuple[str, ...] = ()
        for step in dis.get_instructions(inner):
            verb, _, scope = step.opname.partition("_")
            if step.opname in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR"):
                names.attributes.add(step.argval)
                path = (*path, step.argval) if path else ()
            elif step.opname != "EXTENDED_ARG":
                names.paths |= {path} - {()}
                is_global = verb == "LOAD" and scope.endswith(("GLOBAL", "GLOBALS", "NAME"))
                path = (step.argval,) if is_global else ()
            if verb in ("STORE", "DELETE") and scope in ("GLOBAL", "DEREF", "ATTR"):
                names.assigned.add((scope, step.argval))
            elif step.opname == "IMPORT_NAME":
                names.doubt = f"imports {step.argval or 'a module'} as it runs"
    risky = [name for name in names.attributes if name[0] == "_" or name in _RISKY_ATTRIBUTES]
    names.doubt = names.doubt or (f"uses .{min(risky)}" if risky else None)
    return names
