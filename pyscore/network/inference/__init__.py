"""What a network says of the cells that a row lacks: queries, predictions, likelihoods and EM's sums."""
