"""What agents work out from an observation, beside the features."""

from holdem_env.earlier.modules import forward

forward(__name__, features="holdem_env.features.rows")  # a pickled VecFeatures names it
