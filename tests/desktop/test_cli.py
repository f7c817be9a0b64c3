import json
import subprocess
import sys

import pytest

from storyjudge import Project
from storyjudge_cli.main import main


@pytest.fixture
def run(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run_command(words, *more, fails=False):
        with pytest.raises(SystemExit) as ended:
            main([*words.split(), *map(str, more)])
        out, err = capsys.readouterr()
        assert bool(ended.value.code) == fails, err
        return err if fails else json.loads(out) if "--json" in words else out

    return run_command


def test_the_whole_flow(run, demo_files, judge, tmp_path):
    assert run("import p.storyjudge", demo_files / "articles.jsonl") == ""
    assert len(run("articles list p.storyjudge --lang it --json")) == 5
    run("detect p.storyjudge stories --name first")
    assert run("runs show p.storyjudge first --json")[0]["Articles"] > 2
    run("tasks create p.storyjudge t --run first --judge Ana --judge Ben --judge Chi --overlap 2 --seed 1")
    packets = run("packets write p.storyjudge t out").split()
    for path, label in zip(packets, ("Yes", "Yes", "No"), strict=True):
        with Project(path) as packet:
            judge(packet, "t", packet.packet_judge, otherwise=label)
    preview = run("merge p.storyjudge --preview --json", *packets)
    assert run("merge p.storyjudge --json", *packets) == preview
    assert {row["Left"] for row in run("tasks progress p.storyjudge t --json")} == {0}
    assert run("agreement p.storyjudge t --json")["percent_agreement"]["value"] == pytest.approx(1 / 3, abs=0.05)
    disputed = run("tasks disputes p.storyjudge t --json")[0]["Item"]
    run(f"tasks adjudicate p.storyjudge t {disputed} --by Eve --like Chi")
    run("gold build p.storyjudge t --name judged")
    assert "Eve" in run("gold card p.storyjudge judged")
    assert run("pool p.storyjudge t --json")["tables"]["pool"][0]["No"] == 1

    run("gold import p.storyjudge --name given", demo_files / "gold-clusters.csv")
    run("gold export p.storyjudge given given.csv")
    run("runs import p.storyjudge given.csv --name perfect")
    assert run("evaluate p.storyjudge perfect given --json")["lea"]["f1"]["value"] == pytest.approx(1)
    assert "Wrong" in run("evaluate p.storyjudge first given --errors")
    assert "perfect leads first" in run("compare p.storyjudge first perfect --gold given --save tests=tests.md")
    assert "Corrected p" in (tmp_path / "tests.md").read_text()
    assert run("simulate p.storyjudge given --until 0.9 --json")["bcubed_f1"] >= 0.9


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("import new.storyjudge absent.csv", "absent.csv cannot be read"),
        ("import new.csv absent.csv", "ends in .storyjudge"),
        ("detect new.storyjudge stories --name x", "There is no project"),
        ("detect test.storyjudge storys --name x", "Choose from: "),
        ("detect test.storyjudge stories --name x --set colour=red", "no setting 'colour'"),
        ("detect test.storyjudge stories --name x --set colour", "has no ="),
        ("detect test.storyjudge stories --name x --since 3/4", "not a day"),
        ("runs export test.storyjudge run test.storyjudge", "a project's name"),
        ("runs export test.storyjudge run absent/run.csv", "cannot be written"),
        ("evaluate test.storyjudge run absent", "No gold is called"),
        ("demo test.storyjudge --no-window", "another project"),
    ],
)
def test_a_failure_is_a_sentence_and_leaves_nothing_behind(run, project, tmp_path, command, message):
    assert message in run(command, fails=True)
    assert {path.name.partition("-")[0] for path in tmp_path.iterdir()} == {"test.storyjudge"}
    assert len(project.runs.all()) == 1


def test_help_loads_nothing_heavy():
    code = "import sys, storyjudge_cli.main; print({'numpy', 'PySide6', 'sqlite_utils', 'pydantic'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
