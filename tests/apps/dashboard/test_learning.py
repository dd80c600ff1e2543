import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.dashboard.charts import Scale
from tests.support.dashboard import assert_accessible, serving_alone
from tests.support.exports import sold, sold_items_file
from tests.support.learned import MARKUP, lay_down

PAGES = ["", "/episodes", "/rules", "/templates", "/skills", "/spot-check", "/experiments"]
PAGES += ["/autonomy", "/money"]


@pytest.fixture
def seasoned(home, database_url):
    with serving_alone(home, database_url, lambda shop: lay_down(shop.database)) as dashboard:
        yield dashboard


def text_of(reply):
    assert reply.status_code == 200, reply.text
    assert MARKUP not in reply.text
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", reply.text)).split())


def link_to(reply, pattern):
    return re.search(f'(?:action|href)="({pattern})"', reply.text)[1]


def test_a_new_shops_pages_say_what_they_await_and_draw_nothing(home, database_url, tmp_path):
    with serving_alone(home, database_url) as dashboard, dashboard.client() as web:
        for path in PAGES:
            reply = web.get(f"/learning{path}")
            assert (
                re.search("Nothing yet|No \\w+ yet", text_of(reply)) and "<svg" not in reply.text
            ), path
        assert web.get(f"/learning/rules/{2**40}").status_code == 404

        export = {"file": ("sold.csv", sold_items_file(tmp_path, sold()).read_bytes())}
        for said in ("1 new, 0 changed", "0 new, 0 changed, 1 already known"):
            reply = web.post("/learning/money/import", files=export, data={"dates": ""})
            assert said in text_of(reply) and "Sales $6.50" in text_of(reply)
        refused = web.post("/learning/money/import", files={"file": ("x.csv", b"a,b\n1,2\n")})
        assert refused.status_code == 400 and "shopforge-upload" not in refused.text


def test_episodes_are_listed_searched_and_paged(seasoned):
    with seasoned.client() as web:
        listed = web.get("/learning/episodes")
        assert "Page 1 of 3" in text_of(listed) and "Superseded" in text_of(listed)
        assert "Page 3 of 3" in text_of(web.get("/learning/episodes?page=99"))
        own = text_of(web.get("/learning/episodes?only=words&pack=ink-1&words=SOFT"))
        assert (own.count("Went badly"), MARKUP in own) == (1, True)
        assert "No episode matches" in text_of(web.get("/learning/episodes?words=%25"))


def test_what_was_learned_is_shown_and_the_owner_rules_on_it(seasoned):
    with seasoned.client() as web:
        progress = web.get("/learning")
        assert "Images made for each one kept Improving" in text_of(progress)
        assert "by pack: 1.50, 1.43, 1.43, 1.33, 1.33, 1.20, 1.20, 1.00, 1.00" in progress.text
        assert "Sales $585.00" in text_of(web.get("/learning/money"))
        assert "4 of 4 unchanged" in text_of(web.get("/learning/autonomy"))
        assert "3 things wait for you" in text_of(web.get("/"))

        rules = web.get("/learning/rules")
        assert f"{MARKUP} Judge's score +0.40 95% within +0.10 to +0.70" in text_of(rules)
        rule = link_to(rules, r"/learning/rules/\d+")
        assert "4 for, 1 against" in text_of(web.get(rule))

        assert "is trusted" in text_of(web.post("/learning/templates/1/trust"))
        assert "Running" in text_of(web.post("/learning/experiments/1/accept"))
        assert "Applied" in text_of(web.post("/learning/edits/1/approve"))
        assert text_of(web.get("/learning/skills/write-prompts")).count("Ask for soft light.") == 2
        assert "Nothing waits for you" in text_of(web.get("/"))

        assert "Rolled back" in text_of(web.post("/learning/edits/1/roll-back"))
        assert "Stopped" in text_of(web.post("/learning/experiments/1/stop"))
        assert "is retired" in text_of(web.post(f"{rule}/retire", data={"text": ""}))
        assert "is retired" in text_of(web.post("/learning/templates/1/retire", data={"text": "x"}))
        assert "Autonomy is off" in text_of(web.post("/learning/autonomy", data={"enabled": False}))

        added = web.post("/learning/rules", data={"scope": "prompting", "insight": "wide margins"})
        assert "It goes on trial" in text_of(added)
        started = {"factor": "price", "variants": "5\r\n\r\n7.50\r\n"}
        assert "take part" in text_of(web.post("/learning/experiments", data=started))


@pytest.mark.slow
def test_every_learning_page_is_accessible(seasoned, browser):
    with seasoned.page(browser) as page:
        for path in [*PAGES, "/skills/write-prompts"]:
            assert page.goto(f"/learning{path}").ok
            assert_accessible(page)
        page.goto("/learning/rules")
        page.get_by_role("link", name=MARKUP).click()
        page.get_by_text("Retire this rule…").click()
        assert_accessible(page)


@given(st.lists(st.floats(-1e6, 1e6), min_size=1))
def test_an_axis_holds_every_value_on_a_few_ticks(values):
    scale = Scale.over(values)
    assert 2 <= len(scale.ticks) <= 7
    assert all(0 <= scale.share(value) <= 100 for value in values)
