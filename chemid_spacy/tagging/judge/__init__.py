"""From the network's probabilities to mentions: candidates, evidence and the decision."""
