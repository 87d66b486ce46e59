"""The two promises: programs written against a release keep working, and what it stored opens.

``ea7903f/`` holds what that release made. ``record.py`` wrote it, apart from the instructor's set.
"""
