"""The wheel's entry points. They must start quickly, so they import next to nothing."""

import signal
import sys
import time

from virants import _core


def _leave_ctrl_c_to_the_program() -> None:
    # Python's handler would wait for the native code to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def virants() -> int:
    _leave_ctrl_c_to_the_program()
    return _core.run_virants(["virants", *sys.argv[1:]], sys.executable)


def virus_bot() -> int:
    _leave_ctrl_c_to_the_program()
    # The interpreter's start counts against the first move. Only its CPU time is known, and on a
    # busy machine the wall time is a few times that.
    return _core.run_virus_bot(["virus-bot", *sys.argv[1:]], 3 * time.process_time())
