from tests.dashboard_fixtures import serving_alone
from tests.vendors import claude as claude_api


def test_a_key_is_saved_tried_and_removed_and_never_comes_back(
    home, database_url, claude, monkeypatch
):
    monkeypatch.setenv("SHOPFORGE_ANTHROPIC_URL", claude.url)
    with serving_alone(home, database_url) as dashboard, dashboard.client() as web:
        replies = []
        for key, status in (("sk-mistyped-key", 409), (claude_api.KEY, 200)):
            replies.append(web.post("/settings/keys/claude", data={"ANTHROPIC_API_KEY": key}))
            replies.append(web.post("/settings/try/models"))
            assert replies[-1].status_code == status
            assert all(key not in f"{reply.headers}{reply.text}" for reply in replies)
        assert "Set: Claude." in web.get("/").text
        web.post("/settings/keys/claude/remove")
        assert not home.keys_file.read_text()
