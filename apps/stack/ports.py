"""Loopback ports that stay a shop's own, even while the server behind one is restarting."""

import socket
from itertools import chain

from shopforge.errors import ShopForgeError

LOOPBACK = "127.0.0.1"
PORTS_TRIED = 500


class Port:
    """A TCP port, reserved among shops by holding the UDP port of the same number.

    Without that, a second shop could take the port of a server that has just died, and be sent
    the first shop's work. The kernel keeps the reservation for all users, and drops it when the
    last process that inherited it ends.
    """

    def __init__(self, usual: int, last_used: int | None) -> None:
        self._usual = usual
        self.number, self.reservation = self._reserve(last_used or usual)

    def move_if_taken(self) -> None:
        if not _is_free(self.number):
            given_up = self.reservation
            self.number, self.reservation = self._reserve(self._usual)
            given_up.close()

    def _reserve(self, preferred: int) -> tuple[int, socket.socket]:
        for number in chain([preferred], range(self._usual, self._usual + PORTS_TRIED)):
            reservation = socket.socket(type=socket.SOCK_DGRAM)
            if _binds(reservation, LOOPBACK, number) and _is_free(number):
                return number, reservation
            reservation.close()
        raise ShopForgeError(
            f"No port from {self._usual} to {self._usual + PORTS_TRIED - 1} is free on "
            f"{LOOPBACK}. Stop some of the programs that use them."
        )


def _is_free(number: int) -> bool:
    # macOS lets a loopback server shadow one that listens on every address, so try both.
    for host in (LOOPBACK, ""):
        with socket.socket() as trial:
            trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            if not _binds(trial, host, number):
                return False
    return True


def _binds(trial: socket.socket, host: str, number: int) -> bool:
    try:
        trial.bind((host, number))
    except OSError:
        return False
    return True
