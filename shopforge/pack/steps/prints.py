"""Steps that lay out a set, upscale an artwork and make its print files."""

from shopforge.errors import UnusableInputError
from shopforge.files.store import FileStore
from shopforge.gates.technical import check_upscaled, left_too_small, not_upscaled, why_unprintable
from shopforge.imaging.crop_cues import CropCues
from shopforge.imaging.framing import at_largest_sizes
from shopforge.imaging.jpeg import encode_jpeg
from shopforge.imaging.loading import load
from shopforge.imaging.pixels import Pixels, size_of
from shopforge.imaging.prints import PrintMaster
from shopforge.imaging.upscale import upscale
from shopforge.imaging.weights import estimate_print_bytes
from shopforge.messages.base import FileRef, Message
from shopforge.messages.gates import UNNAMED, GateAnswer, Verdict
from shopforge.messages.pack.kinds import Kind
from shopforge.messages.pack.plan import Generated
from shopforge.messages.pack.prints import (
    PrintLayout,
    PrintPreview,
    PrintWeight,
    Ratio,
    Trim,
    Window,
)
from shopforge.messages.settings import PrintSettings
from shopforge.pack.steps.art import PREVIEW_PIXELS
from shopforge.steps.step import Step

UPSCALED_QUALITY = 98
# Every ratio has a preview, and photos draw it smaller than it is.
_PREVIEW_QUALITY = 88


class CuesJob(Message):
    preview: FileRef
    # The master's width and height.
    size: tuple[int, int]
    lettering: tuple[Window, ...]
    trim: Trim


class PrintPlan(Message):
    # By artwork, at the top size of each ratio.
    layouts: dict[int, tuple[PrintLayout, ...]]


class UpscaleJob(Message):
    master: FileRef
    model: FileRef


class PrintJob(Message):
    master: FileRef
    # The master as upscaled by the owner's local model, and as upscaled by Gemini.
    upscaled: FileRef | None
    enlarged: Generated | None
    layouts: tuple[PrintLayout, ...]
    settings: PrintSettings
    kind: Kind = Kind.PRINT


class PrintFile(Message):
    layout: PrintLayout
    file: FileRef


class PrintSet(Message):
    # What the prints were drawn from: the master, or its upscaled copy.
    source: FileRef
    prints: tuple[PrintFile, ...]
    weights: tuple[PrintWeight, ...]
    answers: tuple[GateAnswer, ...]
    previews: tuple[PrintPreview, ...] = ()
    too_small_for: tuple[Ratio, ...] = ()


def _find_cues(job: CuesJob, store: FileStore) -> CropCues:
    return CropCues.of(load(store.get(job.preview)), job.trim, job.lettering, job.size)


def _upscale(inputs: UpscaleJob, store: FileStore) -> FileRef:
    larger = upscale(load(store.get(inputs.master)), store.get(inputs.model))
    return store.put(encode_jpeg(larger, UPSCALED_QUALITY))


def _best_source(job: PrintJob, store: FileStore) -> tuple[FileRef, Pixels, list[GateAnswer]]:
    """The master, or Gemini's upscale of it if that is larger and still the same picture."""
    pixels = load(store.get(job.master))
    if job.enlarged is None:
        return job.master, pixels, []
    if job.enlarged.image is None:
        return job.master, pixels, [not_upscaled(UNNAMED, f"it refused ({job.enlarged.refusal})")]
    try:
        larger = load(store.get(job.enlarged.image))
    except UnusableInputError:
        return job.master, pixels, [not_upscaled(UNNAMED, "its file cannot be read")]
    answer = check_upscaled(UNNAMED, pixels, larger)
    if answer.verdict is Verdict.PASS:
        return job.enlarged.image, larger, [answer]
    return job.master, pixels, [answer]


def _print(job: PrintJob, store: FileStore) -> PrintSet:
    source, pixels, answers = _best_source(job, store)
    # Small art is let in on the strength of Gemini's upscale, which may not have come.
    if job.enlarged and (fault := why_unprintable(*size_of(pixels), job.settings, job.kind)):
        answers.append(left_too_small(UNNAMED, fault))
    layouts = tuple(at_largest_sizes(job.layouts, *size_of(pixels), job.settings))
    if job.upscaled:
        source, pixels = job.upscaled, load(store.get(job.upscaled))
    master = PrintMaster(pixels)
    jpegs = master.render_each(layouts, job.settings.quality)
    previews = tuple(_preview(master, layout, store) for layout in layouts)
    weights = estimate_print_bytes(pixels, layouts)
    printed = {layout.ratio for layout in layouts}
    return PrintSet(
        source=source,
        prints=tuple(
            PrintFile(layout=layout, file=store.put(jpeg))
            for layout, jpeg in zip(layouts, jpegs, strict=True)
        ),
        weights=weights,
        answers=tuple(answers),
        previews=previews,
        too_small_for=tuple(each.ratio for each in job.layouts if each.ratio not in printed),
    )


def _preview(master: PrintMaster, layout: PrintLayout, store: FileStore) -> PrintPreview:
    jpeg = master.preview(layout, PREVIEW_PIXELS, _PREVIEW_QUALITY)
    return PrintPreview(layout=layout, file=store.put(jpeg))


FIND_CUES = Step("find crop cues", CuesJob, CropCues, _find_cues)
UPSCALE = Step("upscale", UpscaleJob, FileRef, _upscale)
PRINT = Step("make prints", PrintJob, PrintSet, _print)
