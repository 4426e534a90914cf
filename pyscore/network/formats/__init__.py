"""Model files: our own JSON, which holds any model exactly, and BIF."""
