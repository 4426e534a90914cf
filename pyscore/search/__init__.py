"""Searches. They see integers and gains, and know no formula, name or frame."""
