"""Hides a package that comes with JupyterLab, from the tests and the programs that they start.

jsonschema imports it if it can, for formats that no notebook has. It builds its parsers as it is
imported, which adds over a second to every process that imports nbformat.
"""

raise ImportError("hidden from the tests")
