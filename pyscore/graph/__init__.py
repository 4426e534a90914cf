"""Graphs, background knowledge, and their files."""

from pyscore.graph.graph import Graph
from pyscore.graph.knowledge import Knowledge
from pyscore.graph.knowledge_file import KnowledgeLike, as_knowledge, read_knowledge, write_knowledge

__all__ = ["Graph", "Knowledge", "KnowledgeLike", "as_knowledge", "read_knowledge", "write_knowledge"]
