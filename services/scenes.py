"""Has Gemini make green-screen rooms for the scene library."""

from db.database import Database
from services.agents import Agents
from services.painter import Painter
from services.purchases import Payer
from services.steps import Steps
from shopforge.agents.staging import design_scenes
from shopforge.errors import UnusableInputError
from shopforge.generation.prompts import room_as_sent
from shopforge.imaging.compositor.reading import read_scene, why_too_small
from shopforge.messages.base import FileRef
from shopforge.messages.runs import MadeScene, SceneOrder, ScenesOrder
from shopforge.messages.scenes import OwnScene, SceneReading
from shopforge.names import slug
from shopforge.store import FileStore
from shopforge.vendors.requests import Commission


class SceneService:
    def __init__(
        self, database: Database, store: FileStore, steps: Steps, agents: Agents, painter: Painter
    ) -> None:
        self._database = database
        self._store = store
        self._steps = steps
        self._agents = agents
        self._painter = painter

    async def design_scenes(self, order: ScenesOrder) -> list[SceneOrder]:
        rooms = [(order.wish, order.wish)] * order.count
        if order.advised:
            task = design_scenes(order.wish, order.count, order.settings.denylists)
            if designs := await self._agents.ask(_payer(order), task):
                rooms = [(design.name, design.room) for design in designs.rooms]
        return [
            SceneOrder(request=order, number=number, name=name, room=room)
            for number, (name, room) in enumerate(rooms, start=1)
        ]

    async def make_scene(self, order: SceneOrder) -> MadeScene:
        """Only a room whose green opening is found for sure joins the library."""
        request = order.request
        commission = Commission(room_as_sent(order.room, request.frame), "1:1")
        model = request.settings.models.image
        made = await self._painter.paint(
            _payer(request), "make scene", str(order.number), model, commission
        )
        name = slug(order.name) or "room"
        if made.image is None:
            return MadeScene(name=name, fault=f"Gemini sent no image ({made.refusal}).")
        name = f"{name}-{made.image.sha256[:6]}"
        try:
            reading = await self._steps.on_image_thread(self._read, made.image)
        except UnusableInputError as error:
            return MadeScene(name=name, fault=str(error))
        if reading.kind != "green" or not reading.sure:
            return MadeScene(name=name, fault=reading.doubt or "Its frame has no green opening.")
        if too_small := why_too_small(reading, request.settings.gates):
            return MadeScene(name=name, fault=too_small)
        async with self._database.transaction() as transaction:
            scene = OwnScene(name=name, file=made.image, ai_made=True, **dict(reading))
            await transaction.scenes.add(scene)
        return MadeScene(name=name)

    def _read(self, file: FileRef) -> SceneReading:
        return read_scene(self._store.get(file))


def _payer(order: ScenesOrder) -> Payer:
    return Payer(order.account, order.budget, order.settings)
