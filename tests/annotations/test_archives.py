"""Exports that hold many documents. All the samples are fictional."""

import json

import pytest

from storyjudge import StoryjudgeError
from storyjudge.formats.articles import Reading, read_articles

PROSE = "The harbour board met until late, and its members left without a word to those who had waited outside."


def gist(path):
    return [(a.title, a.text, a.published, a.source) for a, _ in read_articles(path, Reading())]


def rtf(lines):
    """With a page header, a picture, and the first line as a link."""
    units = (memoryview(line.encode("utf-16-le")).cast("h") for line in lines)
    first, *rest = ("".join(chr(n) if 0 < n < 128 else f"\\u{n}?" for n in line) for line in units)
    link = '{\\field{\\*\\fldinst{HYPERLINK "https://archive.example/1"}}{\\fldrslt{\\b ' + first + "}}}"
    return (
        "{\\rtf1\\ansi\\ansicpg1252{\\header Page 1 of 2}{\\pict "
        + "ab" * 900
        + "}"
        + "\\par\n".join([link, *rest])
        + "\\par}"
    )


SAVED_AS = {
    "a.txt": lambda lines: "\r\n\r\n".join(lines),
    "a.rtf": rtf,
    "a.html": lambda lines: "<meta charset=utf-8>" + "".join(f"<p>{line}</p>" for line in lines),
}
EXPECTED = [("Quay reopens", f"Café trade is back 🎉\n\n{PROSE}", "2024-03-04", "Port Gazette")] * 2
BODY = f"Café trade is back 🎉|{PROSE}"
DOCUMENTS = {
    "proquest": f"{'_' * 60}|Document 1 of 2|Quay reopens|Author: Lee, Kim|Publication info: Port Gazette ; Saltby [Saltby]04 Mar 2024: 3.|Abstract: None available.|Full text: {BODY}|Subject: Ports|Credit: Staff|Title: Quay reopens|Publication title: Port Gazette; Saltby|Publicationdate: Mar 4, 2024|ProQuest document ID: 71|Last updated: 2024-05-01|Database: Coast News",
    "proquest in French": f"Quay reopens|Texte intégral: {BODY}|Sujet: Ports|Publication: Port Gazette|Date de publication: Mar 4, 2024|ID de document ProQuest: 71|Base de données: Coast News",
    "proquest for printing": f"Quay reopens|Lee, Kim . Port Gazette|FULL TEXT|{BODY}|DETAILS|Subject:|Ports|Publication title:|Port Gazette; Saltby|Publication date:|Mar 4, 2024|ProQuest document ID:|71|Database:|Coast News|LINKS|Find it",
    "nexis": f"1 of 2 DOCUMENTS|Port Gazette|March 4, 2024 Monday|Late Edition|Quay reopens|BYLINE: Kim Lee|LENGTH: 9 words|{BODY}|SUBJECT: PORTS (90%)|LOAD-DATE: May 1, 2024|LANGUAGE: ENGLISH|Copyright 2024 Port Press|All Rights Reserved",
    "nexis with labels": f"1 van 2 DOCUMENTEN|Copyright 2024 Port Press|Port Gazette|4 maart 2024 maandag|LENGTE: 9 woorden|KOP: Quay reopens|TEKST:|{BODY}|TAAL: Dutch",
    "nexis in Danish": f"Dokument 1 af 2|Port Gazette|4. marts 2024 mandag|Quay reopens|SECTION: Side 3|{BODY}|Copyright 2024 Port Press",
    "nexis with the headline first": f"1 of 2 DOCUMENTS|Port Gazette|Quay reopens|4 mars 2024|LONGUEUR: 9 mots|{BODY}|SUJET: PORTS (90%)|DATE-CHARGEMENT: 5 mars 2024|TYPE-PUBLICATION: Journal",
    "nexis uni": f"Quay reopens|Port Gazette|March 4, 2024 Monday|Copyright 2024 Port Press|Length: 9 words|Highlight: Shut since|May 2, 2023, it is back|Body|{BODY}|Load-Date: May 1, 2024|End of Document",
    "factiva": f"News|Quay reopens|By Kimberley Lee-Jones|1,209 words|4 March 2024|06:10|Port Gazette|PORTGZ|3|English|(c) 2024 Port Press|{BODY}|Document PORTGZ0020240304ek3400001",
    "factiva with codes": f"SE|News|HD|Quay reopens|WC|9 words|PD|4 March 2024|SN|Port Gazette|LA|English|LP|Café trade is back 🎉|TD|{PROSE}|NS|gcat : General|AN|Document PORTGZ0020240304ek3400001",
    "factiva with codes in line": f"HD Quay reopens|WC 9 mots|PD 4 mars 2024|SN Port Gazette|LP Café trade is back 🎉|TD {PROSE}|RE uk : Britain|AN Document PORTGZ0020240304ek3400001",
}


@pytest.mark.parametrize(
    ("layout", "name"),
    [(layout, name) for layout in DOCUMENTS for name in SAVED_AS if not ("factiva" in layout and "html" in name)],
)
def test_an_archives_export_gives_each_document(write, layout, name):
    assert gist(write(name, SAVED_AS[name](DOCUMENTS[layout].split("|") * 2))) == EXPECTED


def test_lines_of_a_text_that_look_like_fields_stay_in_it(write):
    for layout, line in (
        ("proquest", "Location: the old quay"),
        ("nexis", "COMPANY: the board"),
        ("factiva with codes in line", "IN THE END"),
    ):
        lines = DOCUMENTS[layout].replace(PROSE, f"{PROSE}|{line}|{PROSE}").split("|")
        assert gist(write("a.txt", "\n\n".join(lines)))[0][1].endswith(f"{PROSE}\n\n{line}\n\n{PROSE}")


def test_proquest_without_full_text_gives_the_abstract_and_says_so(empty, write):
    text = DOCUMENTS["proquest"].replace(BODY, "Not available.").replace("None available.", "It is open.")
    assert "1 document had no full text" in str(empty.articles.import_files(write("a.txt", text.replace("|", "\n"))))
    assert empty.articles.get(["71"])[0].text == "It is open."


def test_a_last_document_that_is_cut_short_is_not_passed_over(write):
    for layout in ("factiva", "nexis uni"):
        with pytest.raises(StoryjudgeError, match="2: it is cut short"):
            gist(write("a.txt", "\n".join((DOCUMENTS[layout].split("|") * 2)[:-1])))


def test_a_cut_or_unknown_word_file_is_refused(write):
    for content, message in ((rtf(["Notes", "More"]), "only Word and RTF"), (rtf(["Notes", "More"])[:-4], "cut short")):
        with pytest.raises(StoryjudgeError, match=message):
            gist(write("a.rtf", content))


def test_europresse_old_and_new(write):
    name = '<span class="DocPublicationName">Port Gazette, no. 412</span>'
    new = f'<article><header>{name}<span class="DocHeader">Région, lundi 4 mars 2024 90 mots, p. 3</span><div class="titreArticle"><p class="rdp__subtitle">Port</p><p class="titreArticleVisu"><mark>Quay</mark> reopens</p></div></header><div class="docOcurrContainer"><p>Café trade is back 🎉</p><p>{PROSE}</p></div><div class="publiC-lblNodoc">news·20240304·PG·1</div></article>'
    old = f'<table><tr><td>{name}<br><span class="DocHeader">4 mars 2024</span><br><span class="TitreArticleVisu">Quay reopens</span><br>Café trade is back 🎉<br>{PROSE}<br>© 2024 Port Press</td></tr></table>'
    bare = new.replace('<div class="docOcurrContainer">', "<section>").replace(
        '</p></div><div class="publiC', '</p></section><div class="publiC'
    )
    for document in (new, bare, old):
        assert gist(write("a.html", "<meta charset=utf-8>" + document * 2)) == EXPECTED


def test_telegram_as_an_export_a_channels_page_and_json(empty, write):
    date = '<div class="pull_right date details" title="04.03.2024 09:00:00 UTC+03:00">09:00</div>'
    messages = [
        '<div class="from_name">Kim</div><div class="text">Quay<br>open</div>',
        '<div class="media_wrap">Photo</div>',
    ]
    export = '<div class="page_header"><div class="text bold">Port</div></div><div class="history"><div class="message service" id="message-1">4 March</div>'
    export += "".join(
        f'<div class="message default" id="message{n}"><div class="body">{date}{body}</div></div>'
        for n, body in enumerate(messages)
    )
    channel = '<div class="tgme_widget_message" data-post="Port/0"><div class="tgme_widget_message_text js-message_reply_text">Shut</div><div class="tgme_widget_message_text">Quay<br>open</div><time datetime="2024-03-04T09:00:00+03:00"></time></div>'
    message = {
        "id": 0,
        "date": "2024-03-04T09:00:00",
        "date_unixtime": "1709532000",
        "text": ["Quay\n", {"type": "bold", "text": "open"}],
    }
    chat = {"name": "Port", "type": "public_channel", "id": 5, "messages": [message]}
    account = {"about": "Your data from Telegram.", "chats": {"list": [chat]}}
    for path in (
        write("a.html", export),
        write("b.html", channel),
        write("a.json", json.dumps(chat, indent=1)),
        write("b.json", json.dumps(account)),
    ):
        assert gist(path) == [("", "Quay\nopen", "2024-03-04T09:00:00+03:00", "Port")]
    assert "left out 1 message with no text" in str(empty.articles.import_files(write("a.html", export)))


@pytest.mark.parametrize(
    ("name", "document"),
    [
        ("a.txt", "Headline: Story {0}\nDate: 2024-03-0{0}\n\n{1}\n\n"),
        ("a.txt", "Story {0}\nMarch {0}, 2024\n{1}\n==========\n"),
        ("a.txt", "Article {0} of 3\n{1}\n"),
        ("a.html", "<article><h2>Story {0}</h2><p>Number {0}. {1}</p></article>"),
        ("a.html", '<div class="doc"><h2>Story {0}</h2><p>March {0}, 2024</p><p>Number {0}. {1}</p></div>'),
    ],
)
def test_many_documents_in_an_unknown_layout_never_pass_for_one(write, name, document):
    content = "".join(document.format(number, PROSE) for number in (1, 2, 3))
    with pytest.raises(StoryjudgeError, match="seems to hold 3 documents"):
        gist(write(name, content if name == "a.txt" else f"<html><body>{content}</body></html>"))


def test_one_text_with_rules_and_numbered_articles_is_one(write):
    assert (
        len(gist(write("a.txt", f"Harbour law\n=====\n4 March 2024\nArticle 1\n{PROSE}\n-----\nArticle 2\n{PROSE}")))
        == 1
    )
