"""Printful's catalogue, store products and mockups."""

from typing import ClassVar


class ProductDesk:
    ROUTES: ClassVar = {}

    def __init__(self, printful):
        self._printful = printful
