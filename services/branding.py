"""The part of a pack's snapshot that its photos and guide depend on."""

from typing import Self

from shopforge.brand import Brand
from shopforge.messages.base import FileRef, Message
from shopforge.messages.pack import Snapshot
from shopforge.messages.settings import Settings, ShopSettings
from shopforge.store import FileStore


class Branding(Message):
    settings: Settings
    heading_font: FileRef
    body_font: FileRef

    @classmethod
    def of(cls, snapshot: Snapshot) -> Self:
        shop = ShopSettings(name=snapshot.settings.shop.name)
        return cls(
            settings=Settings(shop=shop, brand=snapshot.settings.brand),
            heading_font=snapshot.heading_font,
            body_font=snapshot.body_font,
        )

    def load(self, store: FileStore) -> Brand:
        return Brand.of(self.settings, store.get(self.heading_font), store.get(self.body_font))
