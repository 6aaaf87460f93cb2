"""One training loop, with its checkpoints and run folder, for any task."""
