"""Plans and makes a listing's photos and video."""

from collections.abc import Sequence

from activities.common.queues import Queue, activity
from activities.learning.experiments import variants_for
from db.database import Database
from services.common.agents import Agents
from services.common.paid_calls import Payer
from services.common.step_cache import StepCache
from services.learning.recall import recall_for
from shopforge.agents.staging import PhotoDirection, direct_photos
from shopforge.gates.photos import check_hero_diversity, choose_hero_scene
from shopforge.imaging.photos.scene_choice import SceneChoice
from shopforge.imaging.photos.suitability import ArtLook
from shopforge.learning.guidance import with_memory
from shopforge.listing.headings import heading_of
from shopforge.listing.variants import explained_by_experiment, result_of
from shopforge.messages.base import ResultRef
from shopforge.messages.gates import GateAnswer, Verdict
from shopforge.messages.learning.experiments import Factor
from shopforge.messages.pack.art import Selection
from shopforge.messages.pack.pack import Pack
from shopforge.messages.pack.runs import ItemInput, PlannedShoot, RefInput, ShootInput
from shopforge.pack.steps.branding import Branding
from shopforge.pack.steps.delivery import Delivery
from shopforge.pack.steps.photos import (
    FILM,
    PHOTOGRAPH,
    PLAN,
    PhotoJob,
    Shoot,
    ShootBrief,
    ShootChoices,
)


class PhotoActivities:
    def __init__(self, database: Database, steps: StepCache, agents: Agents) -> None:
        self._database = database
        self._steps = steps
        self._agents = agents

    @activity(Queue.VENDORS)
    async def direct_photos(self, input: RefInput) -> ResultRef | None:
        pack = await self._steps.pack(input.pack_id)
        selection = await self._steps.result(Selection, input.on)
        choice = SceneChoice(
            pack, [art.shown for art in selection.kept], ArtLook.of(pack, selection)
        )
        task = direct_photos(pack.brief, selection, choice.described)
        recalled = await recall_for(self._database, pack)
        direction = await self._agents.ask(Payer.of(pack), with_memory(task, recalled))
        return await self._steps.keep(direction) if direction else None

    @activity(Queue.MAIN)
    async def plan_shoot(self, input: ShootInput) -> PlannedShoot:
        pack = await self._steps.pack(input.pack_id)
        selection = await self._steps.result(Selection, input.selection)
        delivery = await self._steps.result(Delivery, input.delivery)
        direction = PhotoDirection(lead_artworks=(), scenes=())
        if input.direction:
            direction = await self._steps.result(PhotoDirection, input.direction)
        look = ArtLook.of(pack, selection)
        choice = SceneChoice(pack, delivery.shown, look, direction.scenes, direction.frame)
        kept = {art.number: art for art in delivery.shown}
        leads = [kept[number] for number in pack.choices.leads if number in kept]

        variants = await variants_for(self._database, pack, delivery.shown)
        tested = [v for v in variants if v.factor is Factor.HERO and v.is_applied]
        dealt = result_of(Factor.HERO, (variant for variant in variants if variant.is_dealt))
        # An experiment's winner goes first, though the rotation can skip it.
        rotation = (*(variant.result for variant in tested), *choice.rotation(*leads[:1]))
        chosen = pack.choices.hero if pack.choices.hero in choice.heroes else dealt
        hero, answer = await take_hero_scene(self._database, pack, rotation, chosen)
        captions = [art.caption for art in selection.kept]
        brief = ShootBrief(
            heading=heading_of(pack.theme, captions, pack.brief.ai_used),
            artworks=delivery.shown,
            promise=delivery.promise,
            ai_used=pack.brief.ai_used,
            staging=choice.staging(hero),
            leads=(*leads, *(kept[n] for n in direction.lead_artworks if n in kept)),
            detail=pack.choices.detail,
            own_photos=tuple(photo.file for photo in pack.choices.own_photos),
            choices=ShootChoices(
                hero_scenes=choice.heroes,
                scenes=choice.usable,
                scene_notes=choice.notes,
                variants=tuple(v for v in variants if v not in tested or v.result == hero),
                answers=(explained_by_experiment(answer) if dealt else answer,),
                notes=tuple(choice.remarks(hero)),
            ),
            settings=pack.settings.gates,
        )
        ref, shoot = await self._steps.run(PLAN, brief, pack.id)
        return PlannedShoot(shoot=ref, photos=len(shoot.photos))

    @activity(Queue.IMAGES)
    async def make_photo(self, input: ItemInput) -> ResultRef:
        pack = await self._steps.pack(input.pack_id)
        shoot = await self._steps.plan(Shoot, input.on)
        job = PhotoJob(
            plan=shoot.photos[input.number - 1].as_drawn(),
            branding=Branding.of(pack.snapshot),
            settings=pack.settings.gates,
        )
        ref, _ = await self._steps.run(PHOTOGRAPH, job, pack.id)
        return ref

    @activity(Queue.IMAGES)
    async def make_video(self, input: RefInput) -> ResultRef:
        shoot = await self._steps.plan(Shoot, input.on)
        ref, _ = await self._steps.run(FILM, shoot.video.as_drawn(), input.pack_id)
        return ref


async def take_hero_scene(
    database: Database, pack: Pack, rotation: Sequence[str], chosen: str = ""
) -> tuple[str, GateAnswer]:
    """Takes the chosen scene, or the next in rotation with other packs.

    A pack keeps its scene across revisions.
    """
    settings = pack.settings.gates
    async with database.transaction() as transaction:
        await transaction.heroes.lock()
        scene = await transaction.heroes.scene_of(pack.id)
        if scene is None or scene not in ((chosen,) if chosen else rotation):
            await transaction.heroes.release(pack.id)
            recent = await transaction.heroes.before(pack.id)
            scene = chosen or choose_hero_scene(rotation, recent, settings.hero_separation)
            await transaction.heroes.take(pack.id, scene)
        recent = await transaction.heroes.before(pack.id)
        answer = check_hero_diversity(scene, recent, rotation, settings)
        shown = await transaction.reviews.latest(pack.id)
    if shown and shown.proposal.kit and shown.proposal.kit.hero_scene == scene:
        # Another pack's change of hero does not take back a pass that the owner has seen.
        passes = (a for a in shown.answers if a.name is answer.name and a.verdict is Verdict.PASS)
        answer = next(passes, answer)
    return scene, answer
