"""From a mention to its molecule. RDKit, OPSIN and Java come with the `structures` extra."""
