"""Makes an artwork's full set of print files."""

from shopforge.imaging.upscale import upscale

from services.steps import Step, Steps
from shopforge.imaging.framing import plan_layouts
from shopforge.imaging.jpeg import encode_jpeg
from shopforge.imaging.loading import load
from shopforge.imaging.prints import PrintMaster, weigh_prints
from shopforge.messages.art import Selection
from shopforge.messages.base import FileRef, Message, Receipt
from shopforge.messages.prints import Framing, PrintLayout, PrintWeight
from shopforge.messages.runs import ItemOrder
from shopforge.messages.settings import PrintSettings
from shopforge.store import FileStore

UPSCALED_QUALITY = 98


class Upscaling(Message):
    master: FileRef
    model: FileRef


class PrintJob(Message):
    master: FileRef
    upscaled: FileRef | None
    framing: Framing
    settings: PrintSettings


class PrintFile(Message):
    layout: PrintLayout
    file: FileRef


class PrintSet(Message):
    # What the prints were drawn from: the master, or its upscaled copy.
    source: FileRef
    prints: tuple[PrintFile, ...]
    weights: tuple[PrintWeight, ...]


def _upscale(inputs: Upscaling, store: FileStore) -> FileRef:
    larger = upscale(load(store.get(inputs.master)), store.get(inputs.model))
    return store.put(encode_jpeg(larger, UPSCALED_QUALITY))


def _print(job: PrintJob, store: FileStore) -> PrintSet:
    pixels = load(store.get(job.master))
    layouts = plan_layouts(pixels, job.framing, job.settings)
    if job.upscaled:
        pixels = load(store.get(job.upscaled))
    master = PrintMaster(pixels)
    return PrintSet(
        source=job.upscaled or job.master,
        prints=tuple(
            PrintFile(
                layout=layout,
                file=store.put(master.render(layout, layout.size, job.settings.quality)),
            )
            for layout in layouts
        ),
        weights=weigh_prints(pixels, layouts),
    )


UPSCALE = Step("upscale", 1, FileRef, _upscale)
PRINT = Step("make prints", 1, PrintSet, _print)


class PrintService:
    def __init__(self, steps: Steps) -> None:
        self._steps = steps

    async def make_prints(self, order: ItemOrder) -> Receipt:
        pack = await self._steps.pack(order.pack_id)
        selection = await self._steps.result(Selection, order.on)
        master = selection.numbered(order.number).picture.master
        upscaled = None
        if model := pack.snapshot.upscaler:
            _, upscaled = await self._steps.run(UPSCALE, Upscaling(master=master, model=model))
        job = PrintJob(
            master=master,
            upscaled=upscaled,
            framing=pack.choices.framings.get(order.number, Framing()),
            settings=pack.settings.prints,
        )
        receipt, _ = await self._steps.run(PRINT, job)
        return receipt
