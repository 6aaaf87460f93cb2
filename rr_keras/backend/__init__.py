"""All that differs between TensorFlow and JAX.

`environment` is for use before either is imported; `active` is the one that Keras runs on.
"""
