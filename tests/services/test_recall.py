from db.database import Database
from services.recall import recall_once
from shopforge.messages.episodes import Episode
from shopforge.messages.memory import Topic
from shopforge.messages.memory_settings import MemorySettings


async def test_an_episode_is_recalled_by_a_word_of_its_style(database_url):
    episode = Episode(
        id="one",
        type="decision",
        category="drop",
        scope="prompting",
        valence="bad",
        summary="Too dark.",
        context={"style": "Watercolours"},
        outcome={},
    )
    async with Database.open(database_url) as database:
        async with database.transaction() as transaction:
            await transaction.episodes.add(episode, episode)
            assert await transaction.rules.link(1, ["one", "none"], supports=False) == 1
            assert (await transaction.rules.get(1)).contradicting == 1
        recalled = await recall_once(database, "a", Topic(style="watercolor"), MemorySettings())
    assert recalled.readiness == "episodes_only"
    assert [each.summary for each in recalled.episodes] == ["Too dark."]
