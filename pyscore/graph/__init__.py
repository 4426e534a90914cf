"""Graphs, background knowledge, and their files."""

from pyscore.graph.comparison import Comparison, compare
from pyscore.graph.convert import as_graph
from pyscore.graph.graph import Graph
from pyscore.graph.knowledge import Knowledge
from pyscore.graph.knowledge_file import KnowledgeLike, as_knowledge, read_knowledge, write_knowledge
from pyscore.graph.read import read_graph
from pyscore.graph.write import FORMATS, format_of, graph_text, write_graph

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
