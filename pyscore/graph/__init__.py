"""Graphs, background knowledge, their files and their pictures."""

from pyscore.graph.comparison import Comparison, compare
from pyscore.graph.convert import as_graph
from pyscore.graph.formats.knowledge_file import read_knowledge, write_knowledge
from pyscore.graph.formats.read import read_graph
from pyscore.graph.formats.write import FORMATS, format_of, graph_text, write_graph
from pyscore.graph.graph import Graph
from pyscore.graph.knowledge import Knowledge, KnowledgeLike, as_knowledge

__all__ = [
    "FORMATS",
    "Comparison",
    "Graph",
    "Knowledge",
    "KnowledgeLike",
    "as_graph",
    "as_knowledge",
    "compare",
    "format_of",
    "graph_text",
    "read_graph",
    "read_knowledge",
    "write_graph",
    "write_knowledge",
]
