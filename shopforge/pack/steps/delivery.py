"""Steps that plan, render and bundle the files that Etsy hosts for the buyer."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial
from itertools import groupby

from shopforge.files.store import FileStore
from shopforge.gates.delivery import check_delivery
from shopforge.imaging.cores import in_parallel
from shopforge.imaging.loading import load
from shopforge.imaging.photos.print_cards import as_hung, in_best_ratio
from shopforge.imaging.prints import PrintMaster
from shopforge.listing.bundles import HostedPrint, measure_files, pack_files
from shopforge.listing.downloads import FullPrint, plan_folder
from shopforge.listing.etsy_rules import MAX_FILE_BYTES, MAX_FILES
from shopforge.listing.fitting import FitChecker
from shopforge.listing.gallery.arrangements import arrange
from shopforge.listing.guide import write_guide
from shopforge.listing.headings import heading_of
from shopforge.listing.planner import all_sizes, left_out, plan_delivery, promise_of
from shopforge.messages.base import FileRef, Message, NamedFile, files_in
from shopforge.messages.gates import GateAnswer
from shopforge.messages.pack.art import PicturedArt
from shopforge.messages.pack.delivery import Delivered, DeliveryPlan, ReceivedPrint, WeighedArt
from shopforge.messages.pack.kinds import Kind
from shopforge.messages.pack.listing import Promise
from shopforge.messages.pack.photos import ShownArt
from shopforge.messages.pack.prints import PrintLayout, PrintSize, PrintWeight, Ratio, Window
from shopforge.messages.pack.walls import Arrangement, Wall
from shopforge.messages.text import Units
from shopforge.pack.steps.branding import Branding
from shopforge.pack.steps.prints import PrintSet
from shopforge.steps.step import Step

# Enough of a JPEG to include its size, DPI and colour profile.
HEADER_BYTES = 16_384


class PrintedArt(Message):
    art: PicturedArt
    prints: PrintSet

    @property
    def weighed(self) -> WeighedArt:
        layouts, picture = [each.layout for each in self.prints.prints], self.art.picture
        trim = layouts[0].trim if layouts else Window()
        width, height = trim.size_in(picture.width, picture.height)
        return WeighedArt(
            number=self.art.number,
            name=self.art.title,
            width=width,
            height=height,
            sizes=tuple(layout.size for layout in layouts),
            weights=self.prints.weights,
            too_small_for=self.prints.too_small_for,
            bordered=tuple(layout.ratio for layout in layouts if layout.has_border),
        )

    def weighed_as_printed(self, quality: int) -> WeighedArt:
        """The artwork with the true weights of its full prints, in place of estimates."""
        weights = (
            PrintWeight(size=each.layout.size, quality=quality, bytes=each.file.size)
            for each in self.prints.prints
        )
        return self.weighed.but(weights=tuple(weights))

    def shown(self, sold: Collection[Ratio]) -> ShownArt:
        """The artwork with its prints in the ratios that are sold."""
        previews = tuple(each for each in self.prints.previews if each.layout.ratio in sold)
        return self.art.shown.but(master=self.prints.source, prints=previews)


class DeliveryRequest(Message):
    artworks: tuple[PrintedArt, ...]
    kind: Kind
    max_quality: int
    margin: float
    # The number of the artwork that a gallery hangs largest, if the owner chose one.
    anchor: int | None = None


class HostingJob(Message):
    source: FileRef
    layout: PrintLayout
    size: PrintSize
    quality: int


class HostedFiles(Message):
    # One for each size that the plan gives the artwork.
    files: tuple[FileRef, ...]


class PlannedDelivery(Message):
    artworks: tuple[PrintedArt, ...]
    plan: DeliveryPlan
    # A gallery's arrangements, best first. Etsy's own files are enough to hang each.
    walls: tuple[Wall, ...] = ()
    # Whether Etsy has room for the full prints themselves, so that no tighter copy is made.
    hosts_full_prints: bool = False

    def hosted_layouts(self, number: int) -> tuple[tuple[PrintLayout, PrintSize], ...]:
        """An artwork's layouts with the sizes that Etsy hosts, by the buyer's number for it."""
        layouts = {
            each.layout.ratio: each.layout for each in self.artworks[number - 1].prints.prints
        }
        return tuple((layouts[size.ratio], size) for size in self.plan.sizes_of(number))

    def hosting_jobs(self) -> dict[int, list[HostingJob]]:
        """The prints to render for Etsy, by artwork. A later plan can reuse any one of them."""
        quality, numbered = self.plan.quality, enumerate(self.artworks, start=1)
        return {
            each.art.number: [
                HostingJob(source=each.prints.source, layout=layout, size=size, quality=quality)
                for layout, size in self.hosted_layouts(number)
            ]
            for number, each in (() if self.hosts_full_prints else numbered)
        }

    def full_prints_hosted(self) -> tuple[HostedFiles, ...]:
        files = {(each.number, each.size): each.file for each in self.full_prints}
        return tuple(
            HostedFiles(files=tuple(files[number, size] for size in self.plan.sizes_of(number)))
            for number in range(1, len(self.artworks) + 1)
        )

    @property
    def weighed(self) -> list[WeighedArt]:
        return [each.weighed for each in self.artworks]

    @property
    def full_prints(self) -> list[FullPrint]:
        return [
            FullPrint(number, each.art.title, full.layout.size, full.file)
            for number, each in enumerate(self.artworks, start=1)
            for full in each.prints.prints
        ]


class BundleJob(Message):
    planned: PlannedDelivery
    hosted: tuple[HostedFiles, ...]
    theme: str
    ai_used: bool
    link: str | None
    in_bucket: bool
    branding: Branding
    arrangement: Arrangement | None = None
    # The owner's words for the guide.
    licence: str = ""
    thanks: str = ""
    units: Units = "both"


class Delivery(Message):
    planned: PlannedDelivery
    promise: Promise
    # Empty if the real files were larger than estimated, and did not fit.
    files: tuple[NamedFile, ...] = ()
    measured: Delivered = Delivered()
    answers: tuple[GateAnswer, ...] = ()
    link: str = ""
    in_bucket: bool = False
    # The full set, for the owner to put behind a link. Empty if Etsy or the bucket has it all.
    to_share: tuple[NamedFile, ...] = ()
    received: tuple[ReceivedPrint, ...] = ()
    # The print of each artwork that the guide shows, and that the photos and video start from.
    shown: tuple[ShownArt, ...] = ()


def _plan(inputs: DeliveryRequest, _: FileStore) -> PlannedDelivery:
    weighed = [each.weighed for each in inputs.artworks]
    plan = plan_delivery(weighed, inputs.max_quality, inputs.kind, margin=inputs.margin)
    planned = PlannedDelivery(
        artworks=inputs.artworks, plan=plan, hosts_full_prints=_fit_as_printed(inputs, plan)
    )
    if not plan.pieces:
        return planned
    pieces = [
        [layout.but(size=size) for layout, size in planned.hosted_layouts(number)]
        for number in range(1, len(weighed) + 1)
    ]
    anchor = next((at for at, art in enumerate(weighed) if art.number == inputs.anchor), None)
    return planned.but(walls=arrange(pieces, anchor))


def _fit_as_printed(inputs: DeliveryRequest, plan: DeliveryPlan) -> bool:
    """Whether the plan hosts only full prints, and their files fit as they are."""
    hosted = [plan.sizes_of(number) for number in range(1, len(inputs.artworks) + 1)]
    weighed = [each.weighed_as_printed(inputs.max_quality) for each in inputs.artworks]
    is_full = all({*sizes} <= {*art.sizes} for sizes, art in zip(hosted, weighed, strict=True))
    return (
        is_full
        and plan.quality == inputs.max_quality
        and FitChecker(weighed, inputs.margin).fit(hosted, plan.guide_in_zip, plan.quality)
    )


def _host(job: HostingJob, store: FileStore) -> FileRef:
    return _host_together([job], store)[0]


def _host_together(jobs: Sequence[HostingJob], store: FileStore) -> list[FileRef]:
    def render(master: PrintMaster, job: HostingJob) -> FileRef:
        return store.put(master.render(job.layout, job.size, job.quality, optimise=True))

    files: list[FileRef] = []
    for source, own in groupby(jobs, key=lambda job: job.source):
        files += in_parallel(partial(render, PrintMaster(load(store.get(source)))), own)
    return files


def _bundle(inputs: BundleJob, store: FileStore) -> Delivery:
    planned, plan = inputs.planned, inputs.planned.plan
    promise = promise_of(planned.weighed, plan, inputs.link)
    walls = sorted(planned.walls, key=lambda wall: wall.arrangement is not inputs.arrangement)
    promise = promise.but(units=inputs.units, walls=tuple(walls))
    if sum(file.size for file in files_in(inputs.hosted)) > MAX_FILES * MAX_FILE_BYTES:
        return Delivery(planned=planned, promise=promise)
    # The buyer's numbers have no gaps where the owner dropped an artwork.
    numbered = list(enumerate(planned.artworks, start=1))
    received = tuple(_received(inputs, promise))
    shown = in_best_ratio(
        [
            each.shown({one.ratio for one in received if one.number == each.art.number})
            for each in planned.artworks
        ]
    )
    if walls:
        shown = as_hung(shown, walls[0])
    # The prints are read while the guide is written.
    contents = in_parallel(store.get, [file for each in inputs.hosted for file in each.files])
    thumbnails = [(n, art.name, store.get(art.preview)) for n, art in enumerate(shown, start=1)]
    brand = inputs.branding.load(store)
    guide = write_guide(
        heading_of(inputs.theme, [each.art.caption for each in planned.artworks], inputs.ai_used),
        promise,
        plan,
        thumbnails,
        brand,
        inputs.ai_used,
        inputs.link,
        inputs.licence,
        inputs.thanks,
    )
    prints = [
        HostedPrint(number, each.art.title, size, next(contents))
        for number, each in numbered
        for size in plan.sizes_of(number)
    ]
    files = pack_files(plan, prints, guide, inputs.theme)
    if files is None:
        return Delivery(planned=planned, promise=promise)
    linked = (
        (number, full.layout.ratio, store.get_start(full.file, HEADER_BYTES))
        for number, each in (numbered if inputs.link else ())
        for full in each.prints.prints
    )
    # The kit shows the full prints, so those keep their own copies.
    zipped = set(files_in(inputs.hosted)) - {full.file for full in planned.full_prints}
    stored = in_parallel(lambda file: store.put_in_place_of(file.data, zipped), files)
    measured = measure_files(files, linked)
    return Delivery(
        planned=planned,
        promise=promise,
        files=tuple(NamedFile(name=file.name, file=next(stored)) for file in files),
        measured=measured,
        answers=(check_delivery([(file.name, len(file.data)) for file in files], promise),),
        link=inputs.link or "",
        in_bucket=inputs.in_bucket,
        to_share=_to_share(inputs),
        received=received,
        shown=shown,
    )


def _received(inputs: BundleJob, promise: Promise) -> Iterator[ReceivedPrint]:
    for at, (each, hosted) in enumerate(zip(inputs.planned.artworks, inputs.hosted, strict=True)):
        sold = [size.ratio for size in promise.sizes_of(at + 1)]
        full = {one.layout.ratio: one.file for one in each.prints.prints}
        files = [full[ratio] for ratio in sold] if promise.by_link else hosted.files
        for ratio, file in zip(sold, files, strict=True):
            yield ReceivedPrint(number=each.art.number, ratio=ratio, file=file)


def _to_share(inputs: BundleJob) -> tuple[NamedFile, ...]:
    planned = inputs.planned
    if inputs.in_bucket or not (inputs.link or left_out(planned.weighed, planned.plan)):
        return ()
    everything = all_sizes(planned.weighed, planned.plan.kind).sizes
    return tuple(plan_folder(planned.full_prints, everything, inputs.theme))


PLAN = Step("plan delivery", DeliveryRequest, PlannedDelivery, _plan, holds_images=False)
HOST = Step("host prints", HostingJob, FileRef, _host, work_together=_host_together)
BUNDLE = Step("bundle files", BundleJob, Delivery, _bundle)
