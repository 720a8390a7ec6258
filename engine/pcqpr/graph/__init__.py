"""Which words lead to which: ConceptNet or a user's own pairs, and chains through them."""
