import lxml.html
import pytest

from storyjudge import StoryjudgeError
from storyjudge.kinds import KINDS

MARKUP = "<b>Ana</b> & co"


@pytest.fixture
def judged(project, write):
    rows = "".join(f"i{item},{judge},{'<i>' if item % 4 else 'no'}\n" for item in range(8) for judge in (MARKUP, "bot"))
    project.tasks.import_judgments(write("j.csv", f"item,judge,label\n{rows}"), "t")
    project.tasks.mark_models("t", "bot")
    project.tasks.revise("t", guidelines="# Read\n\n*Twice.* <script>x</script> ![a](a.png) [b](b.html)")
    return project


def test_the_page_needs_no_other_file_and_users_text_stays_text(judged, tmp_path):
    judged.golds.build("t", "<u>g</u>", with_models=True)
    judged.golds.save_card("<u>g</u>", tmp_path / "card.html")
    page = lxml.html.fromstring((tmp_path / "card.html").read_text(encoding="utf-8"))
    assert page.xpath("//script | //b | //i | //u | //*[@src or @href]") == []
    assert page.xpath("//h1/text()") == ["<u>g</u>, version 1"]
    assert page.xpath("//em/text()") == ["Twice."]
    rows = [row.xpath("td/text()") for row in page.xpath("//tr")]
    assert ["<i>", "6", "75%"] in rows and [MARKUP, "8", "50%"] in rows and ["bot (model)", "8", "50%"] in rows
    assert "partly model-labelled" in page.text_content()
    with pytest.raises(StoryjudgeError, match="must end in"):
        judged.golds.save_card("<u>g</u>", tmp_path / "card.pdf")


def test_one_judge_has_no_agreement_to_show(judged):
    judged.golds.build("t", "g")
    card = judged.golds.card("g")
    assert "could not be measured" in card and "model-labelled" not in card and "undefined" not in card


def test_an_imported_gold_says_what_is_not_known(project, write):
    project.golds.import_file(write("g.csv", "article_ids,killed\na,2\n"), "g", kind="events")
    card = project.golds.card("g")
    assert "is not recorded" in card and "never labelled: Type, Date" in card and "Who judged" not in card


def test_every_kind_is_explained_in_a_line():
    assert [name for name, kind in KINDS.items() if not 20 < len(kind.description) < 80] == []


def test_the_card_says_where_its_articles_come_from(empty, write):
    rows = "id,title,source,published\na,One,Post,2024-01-01\nb,Two,Post,2024-01-05\nc,Three,Star,2024-02-01\n"
    empty.articles.import_files(write("a.csv", rows))
    empty.golds.import_file(write("g.csv", "article_id,cluster\na,1\nb,1\n"), "g")
    assert "come from 1 source and are dated 2024-01-01 to 2024-01-05" in empty.golds.card("g")
