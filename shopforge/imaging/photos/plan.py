"""Decides which photos a listing gets, in what order, and what each one shows."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from shopforge.imaging.photos import alt_text
from shopforge.imaging.photos.own_scenes import print_for
from shopforge.imaging.photos.print_cards import as_hung, close_up, size_guides
from shopforge.imaging.photos.scene_choice import MOST_IN_HERO
from shopforge.imaging.photos.screen import IN_STRIP
from shopforge.imaging.plates.catalogue import SCENES, ShotType
from shopforge.listing.size_names import longest_side
from shopforge.listing.subject import keywords_of
from shopforge.messages.base import FileRef
from shopforge.messages.pack.frames import Frame
from shopforge.messages.pack.listing import PhotoKind, Promise
from shopforge.messages.pack.photos import (
    ContentsCard,
    DownloadCard,
    PhotoPlan,
    SetStrip,
    ShownArt,
    Staging,
)
from shopforge.messages.pack.scenes import OwnScene
from shopforge.messages.pack.walls import Wall
from shopforge.messages.settings import GateSettings

_MOST_OTHER_WALLS = 2
_MOST_ON_TV = 6


def plan_photos(
    heading: str,
    artworks: Sequence[ShownArt],
    promise: Promise,
    ai_used: bool,
    staging: Staging,
    settings: GateSettings,
    leads: Sequence[ShownArt] = (),
    detail: str = "",
    own_photos: Sequence[FileRef] = (),
) -> tuple[PhotoPlan, ...]:
    """Plans the photos as best-selling listings order them.

    That is the hero, a room, the close-up, more rooms, and at the end three cards at most. The
    hero and the rooms take their art from `leads` first.
    """
    # As in the copy: a theme such as "Set of 3 arches" must not state a count of its own.
    heading = keywords_of(heading, ai_used)
    scenes = _ScenePhotos(heading, artworks, promise, staging, settings, leads)
    hero, *rooms = scenes.hero_and_rooms()
    rooms = [*scenes.whole_set(), *rooms]
    return (
        hero,
        *rooms[:1],
        close_up(heading, artworks, detail),
        *rooms[1:],
        *(
            PhotoPlan(kind=PhotoKind.OWN, alt_text=alt_text.of_own(heading), file=f)
            for f in own_photos
        ),
        *_cards(heading, artworks, promise, ai_used, staging.frame),
    )


def _cards(
    heading: str, artworks: Sequence[ShownArt], promise: Promise, ai_used: bool, frame: Frame
) -> Iterator[PhotoPlan]:
    contents = ContentsCard(theme=heading, total=len(artworks), kind=promise.kind)
    yield PhotoPlan(
        kind=PhotoKind.CONTENTS,
        alt_text=alt_text.of_contents(contents),
        artworks=tuple(artworks),
        card=contents,
    )
    yield from (guide.but(frame=frame) for guide in size_guides(artworks, promise))
    download = DownloadCard(
        zipped=promise.zipped, by_link=promise.by_link, ai_used=ai_used, kind=promise.kind
    )
    yield PhotoPlan(kind=PhotoKind.DOWNLOAD, alt_text=alt_text.of_download(download), card=download)


@dataclass(frozen=True)
class _ScenePhotos:
    """Plans the photos that show art in a scene."""

    heading: str
    artworks: Sequence[ShownArt]
    promise: Promise
    staging: Staging
    settings: GateSettings
    leads: Sequence[ShownArt]

    def hero_and_rooms(self) -> Iterator[PhotoPlan]:
        """Plans the hero and the rooms. Each room takes the art that has been shown least."""
        times_shown: Counter[ShownArt] = Counter()
        for index, scene in enumerate(self._scenes()):
            kind = PhotoKind.ROOM if index else PhotoKind.HERO
            name = scene if isinstance(scene, str) else scene.name
            order = _led(self.leads, _shuffled(self.artworks, name) if index else self.artworks)
            order.sort(key=times_shown.__getitem__)
            if isinstance(scene, OwnScene):
                arts, prints = _in_openings(scene, order, self.settings)
                yield self._photo(kind, scene, prints)
            elif self.promise.walls and SCENES[scene].shot is ShotType.ROOM:
                arts = []
                yield self._on_wall(kind, scene, self.promise.walls[0])
            else:
                arts = order[: 1 if index else min(SCENES[scene].holds, MOST_IN_HERO)]
                needs_strip = not index and len(order) > 1 and SCENES[scene].shot is ShotType.TV
                yield (
                    self._over_strip(scene, order)
                    if needs_strip
                    else self._photo(kind, scene, arts)
                )
            times_shown.update(arts)

    def whole_set(self) -> Iterator[PhotoPlan]:
        """A print set together in a room, or a gallery in its other arrangements."""
        walls, hero, room = self.promise.walls, self.staging.hero, self.staging.wall
        if walls and isinstance(hero, str):
            for wall in walls[1 : 1 + _MOST_OTHER_WALLS] or walls:
                yield self._on_wall(PhotoKind.GALLERY, hero, wall)
        elif room:
            chosen = _led(self.leads, _shuffled(self.artworks, "gallery"))[: SCENES[room].holds]
            arts = [art for art in _led(self.leads, self.artworks) if art in chosen]
            yield self._photo(PhotoKind.GALLERY, room, arts)

    def _scenes(self) -> tuple[str | OwnScene, ...]:
        """The hero's scene and then each room's. There are few TVs, so the first is used again."""
        hero, rooms = self.staging.hero, self.staging.rooms
        on_tv = 0 if self.promise.kind.traits.is_printed else min(len(self.artworks), _MOST_ON_TV)
        return hero, *[hero] * (on_tv - 1), *rooms

    def _on_wall(self, kind: PhotoKind, scene: str, wall: Wall) -> PhotoPlan:
        return self._photo(kind, scene, as_hung(self.artworks, wall), wall)

    def _over_strip(self, scene: str, order: Sequence[ShownArt]) -> PhotoPlan:
        hero = self._photo(PhotoKind.HERO, scene, order[: 1 + IN_STRIP])
        return hero.but(card=SetStrip(total=len(order)))

    def _photo(
        self,
        kind: PhotoKind,
        scene: str | OwnScene,
        arts: Sequence[ShownArt],
        wall: Wall | None = None,
    ) -> PhotoPlan:
        frame = self.staging.frame
        alt = alt_text.of_room(self.heading, self.promise.kind, arts, scene, frame, wall)
        plan = PhotoPlan(
            kind=kind, alt_text=alt, artworks=tuple(arts), scene=scene, frame=frame, wall=wall
        )
        # A hero comes so close that little is left to judge its size by.
        shows_size = isinstance(scene, str) and SCENES[scene].shows_size
        if not shows_size or wall or kind is PhotoKind.HERO:
            return plan
        sold = (
            size
            for art in arts
            for size in self.promise.sizes_of(self.artworks.index(art) + 1)
            if art.layout and size.ratio is art.layout.ratio
        )
        return plan.but(longest=longest_side(sold))


def _in_openings(
    scene: OwnScene, order: Sequence[ShownArt], settings: GateSettings
) -> tuple[list[ShownArt], list[ShownArt]]:
    """The artwork for each opening, and its print of that shape."""
    arts: list[ShownArt] = []
    prints = []
    for opening in scene.openings:
        fitting = {art: fit for art in order if (fit := print_for(opening, art, settings))}
        arts.append(min(fitting, key=arts.count))
        prints.append(fitting[arts[-1]])
    return arts, prints


def _led(leads: Sequence[ShownArt], artworks: Sequence[ShownArt]) -> list[ShownArt]:
    return list(dict.fromkeys((*leads, *artworks)))


def _shuffled(artworks: Sequence[ShownArt], purpose: str) -> list[ShownArt]:
    """Shuffles by each artwork's own hash, so that dropping one does not reorder the rest."""
    return sorted(
        artworks,
        key=lambda art: hashlib.sha256(f"{purpose}/{art.master.sha256}".encode()).digest(),
    )
