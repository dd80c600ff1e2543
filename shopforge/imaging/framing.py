"""Chooses how an artwork meets each ratio: a crop round its subject, or a border."""

from shopforge.imaging import sizes
from shopforge.imaging.pixels import Pixels
from shopforge.messages.prints import BorderReason, Fit, Framing, PrintLayout, Window
from shopforge.messages.settings import PrintSettings


def plan_layouts(
    pixels: Pixels, framing: Framing, settings: PrintSettings
) -> tuple[PrintLayout, ...]:
    """One layout for each ratio that the artwork has enough pixels for."""
    height, width = pixels.shape[:2]
    layouts = []
    for ratio in sizes.chosen_ratios(settings):
        too_much = sizes.loses_too_much(width, height, ratio, settings)
        fit = framing.fit or (Fit.BORDER if too_much else Fit.CROP)
        size = sizes.largest_size(width, height, ratio, settings, fit)
        if size is None:
            continue
        landscape = sizes.lies_landscape(width, height, ratio)
        if fit is Fit.BORDER:
            reason = BorderReason.OWNER if framing.fit else BorderReason.LOSS
            layouts.append(
                PrintLayout(
                    size=size,
                    fit=fit,
                    landscape=landscape,
                    border_colour="#F5F2EB",
                    border_reason=reason,
                )
            )
            continue
        across, down = sizes.kept_by_crop(width, height, ratio)
        x, y = framing.focus or (0.5, 0.5)
        left, top = min(max(x - across / 2, 0), 1 - across), min(max(y - down / 2, 0), 1 - down)
        window = Window(left=left, top=top, right=min(1, left + across), bottom=min(1, top + down))
        layouts.append(PrintLayout(size=size, fit=fit, landscape=landscape, window=window))
    return tuple(layouts)
