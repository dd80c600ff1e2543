"""The scenes that the owner can pick for a listing, with advice on each and a sketch of it."""

from dataclasses import dataclass

from apps.operations.context import AppContext
from apps.operations.pack.contact_sheet import picture_of
from apps.operations.pack.status import PackStatus
from services.files.repairs import mending_files
from services.pack.scenes import UnknownSceneError
from shopforge.imaging.compositor.compose import compose
from shopforge.imaging.jpeg import encode_jpeg
from shopforge.imaging.loading import load
from shopforge.imaging.pixels import shrunk_to
from shopforge.imaging.plates.catalogue import SCENES
from shopforge.imaging.plates.stage import stage
from shopforge.messages.pack.pack import Pack
from shopforge.messages.pack.reviews import Kit

SKETCH_SIZE = (400, 400)
SKETCH_QUALITY = 85


@dataclass(frozen=True)
class SceneTile:
    name: str
    can_be_first: bool
    is_usable: bool
    # Advice against putting it first, or the reason that it cannot be.
    note: str


async def scene_tiles(context: AppContext, pack: Pack, kit: Kit) -> list[SceneTile]:
    """The pack's own scenes, any more in the library, and then the built-in ones."""
    async with context.database.snapshot() as reading:
        recent = (await reading.heroes.before(pack.id))[: pack.settings.gates.hero_separation]
        library = [scene.name for scene in await reading.scenes.all()]
    held = [scene.name for scene in pack.scenes]
    usable = kit.scenes or kit.hero_scenes

    def note_on(name: str) -> str:
        if name not in recent:
            return kit.scene_notes.get(name, "")
        ago = recent.index(name) + 1
        lately = "of your last listing" if ago == 1 else f"{ago} listings ago"
        return (
            f"Used lately: it was the first photo {lately}. {kit.scene_notes.get(name, '')}".strip()
        )

    # One that joined the library after the pack began is tried when it is picked.
    untried = set(library) - set(held)
    can_lead = {*kit.hero_scenes, *(() if pack.kind.traits.is_arranged else untried)}
    return [
        SceneTile(name, name in can_lead, name in usable or name in untried, note_on(name))
        for name in dict.fromkeys((*held, *library, *usable))
    ]


async def sketch_hero(context: AppContext, status: PackStatus, scene: str, number: int) -> bytes:
    """A small JPEG of one artwork in a scene."""
    async with context.database.snapshot() as reading:
        own = {each.name: each for each in (*await reading.scenes.all(), *status.pack.scenes)}
    if scene not in own and scene not in SCENES:
        raise UnknownSceneError(scene)
    frame = status.proposal.kit.frame if status.proposal.kit else None

    def draw() -> bytes:
        picture = picture_of(status, number)
        art = [load(context.store.get(picture.shown or picture.thumbnail), max(SKETCH_SIZE))]
        if scene in own:
            staged = compose(context.store.get(own[scene].file), own[scene], art).staged
        else:
            staged = stage(scene, art, SKETCH_SIZE, frame=frame, hero=True)
        return encode_jpeg(shrunk_to(staged.pixels, max(SKETCH_SIZE)), SKETCH_QUALITY)

    return await mending_files(context.database, context.store, draw)
