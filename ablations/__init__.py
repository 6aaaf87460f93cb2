"""The papers' variants as subclass switches, and the figures that the papers publish."""
