"""The term graphs of bursts, or the network of categories, as GraphML."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from storyjudge.formats.files import write_xml
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Candidate

_KEYS = (
    ("label", "node", "string"),
    ("story", "node", "int"),
    ("start", "node", "string"),
    ("end", "node", "string"),
    ("weight", "edge", "double"),
)


def write_graphs(path: Path, plural: str, candidates: Sequence[Candidate], findings: Mapping[str, Any]) -> int:
    """One graph with a component for each story, since most tools read only a file's first graph."""
    parts = [(found.details["edges"], found.fields) for found in candidates if "edges" in found.details]
    parts += [(findings["network"], {})] if "network" in findings else []
    if not parts:
        raise StoryjudgeError(f"These {plural} have no graphs. Runs of bursts and of sources have.")
    root = Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    root.extend(
        Element("key", {"id": name, "for": owner, "attr.name": name, "attr.type": type_})
        for name, owner, type_ in _KEYS
    )
    graph = SubElement(root, "graph", edgedefault="undirected")
    for story, (edges, fields) in enumerate(parts, 1):
        terms = dict.fromkeys([*fields.get("terms", []), *(term for edge in edges for term in edge[:2])])
        nodes = {term: f"s{story}n{number}" for number, term in enumerate(terms)}
        for term, id_ in nodes.items():
            node = SubElement(graph, "node", id=id_)
            for key, value in {
                "label": term,
                "story": story,
                "start": fields.get("start"),
                "end": fields.get("end"),
            }.items():
                if value:
                    SubElement(node, "data", key=key).text = str(value)
        for one, other, weight in edges:
            SubElement(
                SubElement(graph, "edge", source=nodes[one], target=nodes[other]), "data", key="weight"
            ).text = str(weight)
    write_xml(path, root)
    return len(parts)
