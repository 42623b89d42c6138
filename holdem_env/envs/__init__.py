"""The environments: PettingZoo, the batch and Gymnasium, with their spaces."""
