"""Stand-ins for the shirt store's vendors."""

import pytest

from tests.vendors.printful import PrintfulStandIn
from tests.vendors.printful_products import ProductDesk


@pytest.fixture(scope="session")
def _printful_stand_in():
    with PrintfulStandIn(products=ProductDesk) as stand_in:
        yield stand_in


@pytest.fixture
def printful(_printful_stand_in):
    _printful_stand_in.reset()
    yield _printful_stand_in
    _printful_stand_in.answering.set()
    assert _printful_stand_in.breaches == []
