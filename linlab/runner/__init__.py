"""Run a saved notebook in a confined process, and put the checks' questions to it.

``notebooks`` reads the file and ``cells`` makes statements of it. ``submission`` sends those to a
``worker``, which ``launchers`` starts, ``child`` watches and ``sandbox`` confines. ``statements``
and ``shell`` run them there, and in a browser. ``live`` follows a running kernel, and ``rehearsal``
compares it with a fresh run.
"""
