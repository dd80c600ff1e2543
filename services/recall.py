"""The one way to ask what the shop remembers."""

from db.database import Database, Transaction
from shopforge.learning.recall import choose
from shopforge.messages.memory import Recalled, TemplateState, Topic
from shopforge.messages.memory_settings import MemorySettings
from shopforge.messages.pack import ArtSource, Pack


async def recall(
    reading: Transaction, topic: Topic, settings: MemorySettings, *, with_template: bool = True
) -> Recalled:
    """What is relevant now, from all three tiers. It writes nothing."""
    return choose(
        topic,
        await reading.templates.all(TemplateState.TRUSTED) if with_template else (),
        await reading.rules.strongest(topic),
        await reading.episodes.near(topic),
        settings.recall_characters,
    )


async def recall_once(
    database: Database,
    account: str,
    topic: Topic,
    settings: MemorySettings,
    *,
    with_template: bool = True,
) -> Recalled:
    """The same answer ever after, so that learning never makes finished steps be bought again."""
    async with database.transaction() as transaction:
        if kept := await transaction.recalls.find(account):
            return kept
        recalled = await recall(transaction, topic, settings, with_template=with_template)
        return await transaction.recalls.keep(account, recalled)


async def recall_for(database: Database, pack: Pack) -> Recalled:
    # A template guides Claude's prompts, and vouches for no art that came about otherwise.
    is_guided = pack.brief.source is ArtSource.GEMINI and pack.brief.advised
    return await recall_once(
        database, pack.id, topic_of(pack), pack.settings.memory, with_template=is_guided
    )


def topic_of(pack: Pack) -> Topic:
    return Topic(style=pack.brief.style, theme=pack.brief.theme)
