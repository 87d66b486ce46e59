"""A set's page: its scripts and styles in ``web``, and the Python that its Web Worker calls.

The worker talks to ``session`` alone. ``wheels.txt`` and ``web/package-lock.json`` pin what the
site's build fetches for them.
"""
