"""Judge one answer. This part knows no linear model, and starts no process and opens no file.

The student's code runs on one side (``respond``), the checks on the other (``judge``), and only
plain data passes between them. In a notebook both sides share the kernel. Under ``linlab check``
the student's side is in a process that ``runner`` starts.
"""
