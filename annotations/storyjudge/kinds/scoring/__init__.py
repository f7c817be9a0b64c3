"""What the kinds share in scoring a run. It needs numpy, so a kind imports it only to score."""
