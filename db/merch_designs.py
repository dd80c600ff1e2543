import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from db.repository import Repository
from db.tables_merch_drops import merch_products
from shopforge.messages.base import FileRef
from shopforge.messages.catalogue import Product


class MerchDesigns(Repository):
    async def on_sale(self) -> list[Product]:
        """The newest first."""
        return await self._products(merch_products.c.on_sale)

    async def find_product(self, slug: str) -> Product | None:
        """A retired one too."""
        return next(iter(await self._products(merch_products.c.slug == slug)), None)

    async def save_product(self, product: Product) -> None:
        values = {
            "design": product.design,
            "on_sale": product.on_sale,
            "product": product.model_dump(mode="json"),
        }
        await self._connection.execute(
            insert(merch_products)
            .values(slug=product.slug, **values)
            .on_conflict_do_update(index_elements=["slug"], set_=values)
        )

    async def print_file(self, sha256: str) -> FileRef | None:
        """The file that Printful may fetch, if it is one that the owner has signed off."""
        return None

    async def _products(self, condition: sa.ColumnElement[bool]) -> list[Product]:
        query = sa.select(merch_products.c.product).where(condition)
        rows = await self._connection.scalars(query.order_by(merch_products.c.design.desc()))
        return [Product.model_validate(row) for row in rows]
