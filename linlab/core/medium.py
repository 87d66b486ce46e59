"""Whether output is going to a live notebook or into the static site."""

import os
from pathlib import Path

# The book's build sets this for the kernels that run its chapters.
FRAMES_VARIABLE = "LINLAB_FRAMES"
# A kernel does not know how deep its page lies, so the build replaces this with a relative path.
FRAMES_URL = "linlab-frames:"
# LaTeX that begins with this comment goes into the PDF as it is, and not as one formula.
PRINT_MARK = "% linlab\n"


def frames_folder() -> Path | None:
    """Where the site's figures keep their frames, or None under a reader's own kernel."""
    folder = os.environ.get(FRAMES_VARIABLE)
    return Path(folder) if folder else None
