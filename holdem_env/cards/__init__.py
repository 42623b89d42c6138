"""Cards: their notation, the strength of a hand, holdings and the symmetry of suits."""
