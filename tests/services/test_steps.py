import shutil
from dataclasses import replace

import pytest

from services.steps import Step, Steps
from shopforge.messages.base import Message, NamedFile


class Word(Message):
    text: str


@pytest.fixture
def worked():
    return []


@pytest.fixture
def shout(worked):
    def work(word, store):
        worked.append(word.text)
        return NamedFile(name=word.text, file=store.put(word.text.upper().encode()))

    return Step("shout", 1, NamedFile, work, holds_images=False)


@pytest.fixture
def steps(database, store):
    return Steps(database, store, image_threads=None)


async def test_work_is_repeated_only_for_other_inputs_or_another_version(steps, shout, worked):
    receipt, first = await steps.run(shout, Word(text="a\0"))
    assert await steps.run(shout, Word(text="a\0")) == (receipt, first)
    assert await steps.result(NamedFile, receipt) == first
    await steps.run(shout, Word(text="b"))
    await steps.run(replace(shout, version=2), Word(text="b"))
    assert worked == ["a\0", "b", "b"]


async def test_a_result_whose_file_is_gone_is_made_again(steps, shout, store, home):
    _, made = await steps.run(shout, Word(text="a"))
    shutil.rmtree(home.files / made.file.sha256[:2])
    await steps.run(shout, Word(text="a"))
    assert store.get(made.file) == b"A"
