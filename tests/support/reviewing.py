"""What the owner does on a pack's page, and what they wait to see."""

import html
import re
from functools import partial

from playwright.sync_api import expect

from tests.support.dashboard import PATIENCE_SECONDS, aside
from tests.support.owner import Owner

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


class OwnerWithBrowser(Owner):
    """Has a terminal open beside the browser."""

    def __init__(self, owner):
        super().__init__(owner.home, owner.art, **owner.environment)
        for name in ("run", "sql", "workflow"):
            setattr(self, name, partial(aside, getattr(owner, name)))


def press(page, name):
    page.get_by_role("button", name=name).click()


def attributes_of(tag):
    return dict(re.findall(r'([\w-]+)(?:="([^"]*)")?', tag))


def fields_in(form):
    controls = r"<input([^>]*)>|<select([^>]*)>(.*?)</select>|<textarea([^>]*)>\n?(.*?)</textarea>"
    for input, select, options, area, text in re.findall(controls, form, re.DOTALL):
        control = attributes_of(input or select or area)
        is_unticked = control.get("type") in ("checkbox", "radio") and "checked" not in control
        is_left_out = is_unticked or "disabled" in control or control.get("type") == "file"
        if "name" not in control or is_left_out:
            continue
        if select:
            offered = re.findall(r"<option([^>]*)>([^<]*)", options)
            tag, text = max(offered, key=lambda option: "selected" in attributes_of(option[0]))
            control |= attributes_of(tag)
        yield control["name"], control.get("value", text)


def form_with(page, label):
    """The address of the form that has this button, and what a browser would send untouched."""
    for form in re.findall(r"<form .*?</form>", page, re.DOTALL):
        if button := re.search(rf"<button([^>]*)>\s*{label}\s*</button>", form):
            address = re.search('formaction="(.*?)"', button[1]) or re.search(
                'action="(.*?)"', form
            )
            fields = [*fields_in(form), *re.findall(r'name="(.*?)" value="(.*?)"', button[1])]
            sent = {}
            for name, value in fields:
                sent.setdefault(name, []).append(html.unescape(value))
            return address[1], sent
    raise AssertionError(f"The page has no button {label!r}.")


def click(web, path, label, **typed):
    """Presses a page's button with no browser."""
    address, fields = form_with(web.get(path).text, label)
    return web.post(address, data=fields | typed)


def wait_for_stage(page, stage, sequence=None):
    """No test reloads for this: the page has to get there by itself."""
    if sequence:
        expect(page.locator(".heading .lead")).to_contain_text(re.compile(rf"version {sequence}\b"))
    expect(page.locator(".heading .eyebrow")).to_have_text(stage)
    page.wait_for_load_state()


def pack_on(page):
    return re.search(r"/packs/([\w-]+)", page.url)[1]


def drag(page, handle, across, down):
    handle.hover()
    box = handle.bounding_box()
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2 + across, box["y"] + box["height"] / 2 + down)
    page.mouse.up()


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    return download.value.path()
