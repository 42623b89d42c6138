"""The environments: PettingZoo, the batch and Gymnasium, with their spaces."""

from holdem_env.earlier.modules import forward

forward(__name__, learner="single_agent")
