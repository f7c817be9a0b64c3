"""The language packs of `events` other than English, on invented sentences."""

import json
from functools import cache

import pytest

from storyjudge_engine.detectors.events.extraction import extract
from storyjudge_engine.detectors.events.grammar.pack import PEOPLE, TYPES, load_pack
from storyjudge_engine.detectors.events.settings import EVENTS, PER_ARTICLE, EventSettings
from storyjudge_engine.records import Article
from storyjudge_resources import FOLDER

FRIDAY = "2026-03-13"
COUNTS = ("killed", "injured", "kidnapped", "arrested", "displaced")

# A headline, then its type and all its counts. "-" is no current incident.
HEADLINES = {
    "it": """
        Scossa di terremoto: almeno quarantaquattro morti e 2mila sfollati | earthquake killed=44 displaced=2000
        Esplosione in una cava, morti due operai, feriti altri tre | explosion killed=2 injured=3
        Un uomo di 45 anni è stato ucciso a colpi di pistola | shooting killed=1
        Incidente stradale a Roccalta, muore un 19enne | road accident killed=1
        Naufragio al largo: dodici morti, tra cui due bambini | shipwreck killed=12
        Frana sul paese, sale a 17 il numero delle vittime | landslide killed=17
        Autobomba al mercato: uccisi tre soldati e un civile | bombing killed=4
        Rapiti quattro tecnici in una miniera | kidnapping kidnapped=4
        La polizia ha arrestato cinque persone | arrest arrested=5
        Incendio in un deposito, nessun ferito | fire
        Valanga sulla pista, gli sciatori non sono rimasti feriti | avalanche
        La burocrazia uccide la concorrenza | -
        Addio al regista Ugo Ferrandi, morto a 91 anni | -
        Terremoto politico in consiglio comunale | -
        Ogni anno 3.000 morti sulle strade | -
        Condannato l'uomo che aveva ucciso due vicini | -
    """,
    "fr": """
        Un séisme fait quatre-vingt-douze morts et une trentaine de blessés | earthquake killed=92 injured=30
        Soixante et onze personnes ont été tuées dans un attentat suicide | suicide bombing killed=71
        Un homme âgé de 45 ans a été tué par balles | shooting killed=1
        Naufrage : douze morts, dont deux enfants | shipwreck killed=12
        Inondations : le nombre de morts monte à 17 | flood killed=17
        Trois soldats et un civil tués par une voiture piégée | bombing killed=4
        Des hommes armés ont enlevé quatre ingénieurs | kidnapping kidnapped=4
        La police a interpellé cinq personnes | arrest arrested=5
        Feu de forêt : près de 5 000 habitants évacués | wildfire displaced=5000
        Une adolescente poignardée devant son lycée | stabbing injured=1
        Incendie dans un entrepôt, pas de blessés | fire
        Le Sénat tue la réforme | -
        Le chanteur Luc Varenne est mort à l'âge de 91 ans | -
        Une avalanche de critiques après le discours | -
        Chaque année, 3 000 morts sur les routes | -
        Procès d'un homme qui a tué deux voisins | -
    """,
    "es": """
        Un sismo deja cuarenta y cuatro muertos y doscientos heridos | earthquake killed=44 injured=200
        Mueren dos obreros y otros tres resultan heridos en una explosión | explosion killed=2 injured=3
        Un hombre de 45 años fue asesinado a tiros | shooting killed=1
        Naufragio en el estrecho: doce muertos, entre ellos dos niños | shipwreck killed=12
        Ascienden a 17 los muertos por las inundaciones | flood killed=17
        Un coche bomba mata a tres soldados y a un civil | bombing killed=4
        Hombres armados secuestraron a cuatro ingenieros | kidnapping kidnapped=4
        Detienen a cinco personas en el puerto | arrest arrested=5
        Evacuados 1.200 vecinos por un incendio forestal | wildfire displaced=1200
        Muere un motorista en un accidente de tráfico | road accident killed=1
        Incendio en un almacén: no hay heridos | fire
        El Senado mata la reforma | -
        Muere el cantante Luis Varela a los 91 años | -
        Avalancha de críticas tras el discurso | -
        Cada año hay 3.000 muertos en las carreteras | -
        Condenado el hombre que mató a dos vecinos | -
    """,
    "pt": """
        Terremoto deixa quarenta e quatro mortos e duzentos feridos | earthquake killed=44 injured=200
        Dois operários morrem e outros três ficam feridos em explosão | explosion killed=2 injured=3
        Homem de 45 anos é morto a tiros em bar | shooting killed=1
        Naufrágio deixa doze mortos, entre eles duas crianças | shipwreck killed=12
        Sobe para 17 o número de mortos nas enchentes | flood killed=17
        Carro-bomba mata três soldados e um civil | bombing killed=4
        Homens armados sequestraram quatro engenheiros | kidnapping kidnapped=4
        Polícia prende cinco suspeitos no porto | arrest arrested=5
        Deslizamento deixa 1,2 mil desalojados | landslide displaced=1200
        Motociclista morre após ser atropelado por caminhão | road accident killed=1
        Incêndio atinge galpão e ninguém fica ferido | fire
        Senado mata o projeto | -
        Morre o cantor Luís Varela, aos 91 anos | -
        Avalanche de críticas após o discurso | -
        Estradas têm 3 mil mortos por ano | -
        Condenado homem que matou dois vizinhos | -
    """,
    "ru": """
        При землетрясении погибли сорок четыре человека, ещё двести пострадали | earthquake killed=44 injured=200
        Двое рабочих погибли и трое ранены при взрыве | explosion killed=2 injured=3
        В баре застрелили 45-летнего мужчину | shooting killed=1
        При крушении парома погибли 12 человек, включая двоих детей | shipwreck killed=12
        Число жертв наводнения выросло до 17 | flood killed=17
        При обстреле погибли трое военных и мирный житель | shelling killed=4
        Боевики похитили четырёх инженеров | kidnapping kidnapped=4
        Полиция задержала пятерых подозреваемых | arrest arrested=5
        Из-за лесного пожара эвакуированы 2 тысячи жителей | wildfire displaced=2000
        Женщина погибла в ДТП | road accident killed=1
        При пожаре на складе никто не пострадал | fire
        Новый налог убил рынок | -
        Умер актёр Пётр Варенцов | -
        Учёные ждут магнитную бурю | -
        С начала года на дорогах погибли 3000 человек | -
        Вынесен приговор мужчине, который убил двоих соседей | -
    """,
    "ar": """
        مقتل أربعة وأربعين شخصا وإصابة مائتين في زلزال | earthquake killed=44 injured=200
        مقتل عاملين اثنين وإصابة ثلاثة آخرين بانفجار | explosion killed=2 injured=3
        قُتِلَ رجل بالرصاص | shooting killed=1
        ١٢ قتيلا بينهم طفلان في غرق قارب | shipwreck killed=12
        ارتفاع عدد قتلى الفيضانات إلى 17 | flood killed=17
        مقتل ثلاثة جنود ومدني بسيارة مفخخة | bombing killed=4
        مسلحون يختطفون أربعة مهندسين | kidnapping kidnapped=4
        الشرطة تعتقل خمسة أشخاص | arrest arrested=5
        إجلاء ألفي شخص بسبب حرائق الغابات | wildfire displaced=2000
        قتيلان وجريح في حادث مرور | road accident killed=2 injured=1
        حريق في مخزن دون وقوع إصابات | fire
        الضرائب تقتل الاقتصاد | -
        وفاة الفنان سمير حداد عن عمر 91 عاما | -
        زلزال سياسي في البرلمان | -
        3000 قتيل سنويا على الطرقات | -
        محاكمة رجل قتل شخصين | -
    """,
}

# Gunmen kill two guards with a rifle; rebels attack an embassy; three hostages are freed; all on a Tuesday.
REPORTS = {
    "it": (
        "Martedì sera i miliziani hanno ucciso due guardie con un fucile. I ribelli attaccano l'ambasciata. "
        "Tre ostaggi sono stati liberati.",
        ("miliziani", "fucile", "ambasciata"),
    ),
    "fr": (
        "Mardi soir, les miliciens ont tué deux gardes avec un fusil. Les rebelles attaquent l'ambassade. "
        "Trois otages ont été libérés.",
        ("miliciens", "fusil", "ambassade"),
    ),
    "es": (
        "El martes por la noche los milicianos mataron a dos guardias con un fusil. Los rebeldes atacaron la embajada. "
        "Tres rehenes fueron liberados.",
        ("milicianos", "fusil", "embajada"),
    ),
    "pt": (
        "Na terça-feira à noite, os milicianos mataram dois guardas com um fuzil. Os rebeldes atacaram a embaixada. "
        "Três reféns foram libertados.",
        ("milicianos", "fuzil", "embaixada"),
    ),
    "ru": (
        "Во вторник вечером боевики убили двоих охранников из автомата. Повстанцы атаковали посольство. "
        "Трое заложников освобождены.",
        ("боевики", "автомата", "посольство"),
    ),
    "ar": (
        "قتل مسلحون حارسين بالبندقية مساء الثلاثاء. المتمردون يهاجمون السفارة. وتم الإفراج عن ثلاث رهائن.",
        ("مسلحون", "بندقية", "سفارة"),
    ),
}

DEMO = {
    "demo-023": {"injured": 4, "displaced": 1200},
    "demo-034": {"killed": 1, "kidnapped": 6},
    "demo-062": {"killed": 15, "injured": 44},
    "demo-081": {"killed": 4, "injured": 20, "displaced": 2000},
    "demo-091": {"killed": 9, "injured": 40, "displaced": 5000},
    "demo-128": {"arrested": 2},
    "demo-134": {"killed": 8, "injured": 11},
}


def cases(lang):
    return [tuple(map(str.strip, line.split("|"))) for line in HEADLINES[lang].strip().splitlines()]


def events(articles, only_current=False):
    found = EVENTS.detect(articles, EventSettings(stories=PER_ARTICLE, only_current=only_current))
    return {event.article_ids[0]: event.fields for event in found}


@cache
def headline_events(lang, only_current):
    return events([Article(title, title, published=FRIDAY, lang=lang) for title, _ in cases(lang)], only_current)


def summary(fields):
    return " ".join([fields["type"], *(f"{slot}={fields[slot]}" for slot in COUNTS if fields[slot])]) if fields else "-"


@pytest.mark.parametrize(("lang", "title", "expected"), [(lang, *case) for lang in HEADLINES for case in cases(lang)])
def test_a_headline_gives_its_type_and_counts(lang, title, expected):
    assert summary(headline_events(lang, only_current=expected == "-").get(title)) == expected


@pytest.mark.parametrize("lang", REPORTS)
def test_a_report_gives_the_other_roles_and_the_day(lang):
    text, (perpetrator, weapon, target) = REPORTS[lang]
    extraction = extract(Article("1", text=text, published=FRIDAY), load_pack(lang), 5)
    named = {(mention.role, spelling) for mention in extraction.mentions for spelling in mention.spellings}
    assert {("perpetrator", perpetrator), ("weapon", weapon), ("target", target)} <= named
    assert {("killed", 2), ("released", 3)} <= {(mention.role, mention.number) for mention in extraction.mentions}
    assert [day.day for day in extraction.days] == ["2026-03-10"]


def test_the_demo_has_its_counts_and_no_event_in_its_quiet_news():
    rows = map(json.loads, (FOLDER / "demo" / "articles.jsonl").read_text(encoding="utf-8").splitlines())
    found = events([Article(**row) for row in rows if row["lang"] in HEADLINES])
    assert {key: {slot: found[key][slot] for slot in counts} for key, counts in DEMO.items()} == DEMO
    assert found.keys().isdisjoint(("demo-009", "demo-044", "demo-050", "demo-057", "demo-076", "demo-087", "demo-106"))


@pytest.mark.parametrize("lang", ["en", *HEADLINES])
def test_a_category_has_one_meaning(lang):
    assert load_pack(lang).word_classes.isdisjoint([*PEOPLE.parents, *TYPES.parents])
