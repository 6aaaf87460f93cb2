"""The layers of section 3.

Axes are B batch, C context, Q question, W distinct words, T either kind of time; d is the hidden
size. Masks are right-padded and always passed by hand, since Keras's LSTM drops its own.
"""
