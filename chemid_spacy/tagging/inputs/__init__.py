"""What the network reads: a row of features for each word, cut into windows."""
