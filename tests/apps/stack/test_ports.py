import socket

import pytest

from apps.stack import ports
from apps.stack.ports import Port
from shopforge.errors import ShopForgeError


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def test_a_port_in_use_is_passed_over(taken):
    port = Port(taken, last_used=None)
    with port.reservation:
        assert port.number > taken


def test_a_reserved_port_is_not_given_out_while_nothing_listens_on_it(taken):
    first = Port(taken, last_used=None)
    second = Port(taken, last_used=first.number)
    with first.reservation, second.reservation:
        assert second.number != first.number
    again = Port(taken, last_used=second.number)
    with again.reservation:
        assert again.number == second.number


def test_no_free_port_is_explained(taken, monkeypatch):
    monkeypatch.setattr(ports, "PORTS_TRIED", 1)
    with pytest.raises(ShopForgeError, match=f"No port from {taken}"):
        Port(taken, last_used=None)
