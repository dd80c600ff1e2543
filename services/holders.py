"""Names the process that holds a lease, so that a dead one need not be waited for."""

import os
import socket
import uuid

import psutil


def this_process() -> str:
    return f"{_this_machine()}/{os.getpid()}"


def is_known_dead(holder: str) -> bool:
    """A process on another machine, or one that is only suspended, may still be at work."""
    machine, _, pid = holder.rpartition("/")
    return machine == _this_machine() and not psutil.pid_exists(int(pid))


def _this_machine() -> str:
    return f"{socket.gethostname()}-{uuid.getnode():x}"
