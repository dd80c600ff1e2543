"""Steps that plan and render a listing's photos and video, and compare them with the prints."""

from pydantic import Field

from shopforge.files.store import FileStore
from shopforge.gates.pictures import Pair, are_alike
from shopforge.imaging.photos.plan import plan_photos
from shopforge.imaging.photos.render import render_photo
from shopforge.imaging.plates.catalogue import NEUTRAL_ROOMS, TV_ROOMS
from shopforge.imaging.video import plan_video, render_video
from shopforge.messages.base import FileRef, Message
from shopforge.messages.gates import UNNAMED, GateAnswer
from shopforge.messages.learning.experiments import Variant
from shopforge.messages.pack.listing import Promise
from shopforge.messages.pack.photos import PhotoPlan, ShownArt, Staging, VideoPlan
from shopforge.messages.settings import GateSettings
from shopforge.pack.steps.branding import Branding
from shopforge.remedies import ProseField
from shopforge.steps.step import Step


class ShootChoices(Message):
    """What was chosen for a shoot, and what else the owner could choose."""

    hero_scenes: tuple[str, ...]
    scenes: tuple[str, ...] = ()
    scene_notes: dict[str, str] = Field(default_factory=dict)
    # Chosen here because an experiment's variant may decide the hero scene.
    variants: tuple[Variant, ...]
    answers: tuple[GateAnswer, ...]
    notes: tuple[ProseField, ...] = ()


class ShootBrief(Message):
    heading: str
    artworks: tuple[ShownArt, ...]
    promise: Promise
    ai_used: bool
    staging: Staging
    leads: tuple[ShownArt, ...]
    detail: str = ""
    own_photos: tuple[FileRef, ...] = ()
    choices: ShootChoices
    settings: GateSettings


class Shoot(ShootChoices):
    photos: tuple[PhotoPlan, ...]
    video: VideoPlan


class PhotoJob(Message):
    plan: PhotoPlan
    branding: Branding
    settings: GateSettings


class Photo(Message):
    file: FileRef
    answers: tuple[GateAnswer, ...]
    # The words that are drawn on it.
    texts: tuple[str, ...]
    # The shapes of thumbnail that would cut it, if the owner put it first.
    cut_by: tuple[str, ...] = ()


class Comparison(Message):
    is_alike: bool


def _plan(brief: ShootBrief, _: FileStore) -> Shoot:
    photos = plan_photos(
        brief.heading,
        brief.artworks,
        brief.promise,
        brief.ai_used,
        brief.staging,
        brief.settings,
        brief.leads,
        brief.detail,
        brief.own_photos,
    )
    # A video is filmed in a built-in scene, and the first of the photos' keeps it in their home.
    usual = NEUTRAL_ROOMS if brief.promise.kind.traits.is_printed else TV_ROOMS
    scene = next((plan.scene for plan in photos if isinstance(plan.scene, str)), usual[0])
    video = plan_video(brief.artworks, scene, brief.staging.frame, photos[0].wall)
    return Shoot(photos=photos, video=video, **dict(brief.choices))


def _photograph(job: PhotoJob, store: FileStore) -> Photo:
    photo = render_photo(job.plan, store.get, job.branding.load(store), job.settings, UNNAMED)
    return Photo(
        file=store.put(photo.jpeg), answers=photo.answers, texts=photo.texts, cut_by=photo.cut_by
    )


def _film(plan: VideoPlan, store: FileStore) -> FileRef:
    return store.put(render_video(plan, store.get))


def _compare(pair: Pair, store: FileStore) -> Comparison:
    return Comparison(is_alike=are_alike(pair, store.get))


PLAN = Step("plan shoot", ShootBrief, Shoot, _plan, holds_images=False)
PHOTOGRAPH = Step("make photo", PhotoJob, Photo, _photograph)
FILM = Step("make video", VideoPlan, FileRef, _film)
COMPARE = Step("compare picture", Pair, Comparison, _compare)
