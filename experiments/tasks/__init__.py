"""Each module joins one system to the runner, with two functions.

`describe(job)` returns the "switches", "data" and "sources" of config.json, and `build(job)`
returns the `Task`.
"""
