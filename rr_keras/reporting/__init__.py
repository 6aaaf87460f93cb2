"""From finished runs to statistics, tables and a forest plot. Free of Keras."""
