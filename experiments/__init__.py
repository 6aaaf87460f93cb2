"""The commands, the presets and the two tasks."""
