"""Score, learn and check Bayesian-network structures."""
