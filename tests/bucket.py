"""A real S3-compatible server, conda-forge's SeaweedFS, on loopback."""

import socket
from contextlib import ExitStack


def free_ports(count):
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]
