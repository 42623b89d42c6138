"""The features: what our networks are told, worked out from an observation alone."""
