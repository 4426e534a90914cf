"""Sufficient statistics: moments and counts. This layer knows no score."""
