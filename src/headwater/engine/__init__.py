"""The loop, its checkpoints, and all that surrounds a run."""
