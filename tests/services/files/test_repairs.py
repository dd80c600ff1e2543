from services.common.step_cache import StepCache
from services.files.repairs import recover_files
from shopforge.messages.base import FileRef, Message
from shopforge.steps.registry import STEPS
from shopforge.steps.step import Step


class Art(Message):
    name: str


async def lost_file(database, store, monkeypatch, work_again):
    step = Step("draw", Art, FileRef, lambda _, store: store.put(b"fern"))
    _, file = await StepCache(database, store, image_threads=None).run(step, Art(name="fern"))
    store.delete(file)
    monkeypatch.setitem(STEPS, "draw", Step("draw", Art, FileRef, work_again))
    return file


async def test_a_file_that_is_lost_again_as_it_is_made_can_still_be_made(
    database, store, monkeypatch
):
    mishaps = [store.delete]

    def work(_, store):
        file = store.put(b"fern")
        while mishaps:
            mishaps.pop()(file)
        return file

    file = await lost_file(database, store, monkeypatch, work)
    assert await recover_files(database, store, [file]) == {file}
    assert await recover_files(database, store, [file]) == set()


async def test_a_step_that_now_makes_other_bytes_is_tried_once(database, store, monkeypatch):
    runs = []

    def work(art, store):
        runs.append(art)
        return store.put(b"another fern")

    file = await lost_file(database, store, monkeypatch, work)
    for _ in range(2):
        assert await recover_files(database, store, [file]) == {file}
    assert len(runs) == 1
