"""Pictures of graphs: `layout` places points, `scene` makes boxes and lines of them, `svg` writes those."""
