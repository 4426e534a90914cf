"""The files of graphs and of knowledge, a module for each format."""
