"""Tables as people save them. Data sets and class lists both start here.

``files`` opens one as a ``sheet`` of text, at the separator that ``separators`` finds. For data,
``table`` goes on to find its ``layout`` and the types of its ``columns``.
"""

from linlab.tables.files import read_sheet
from linlab.tables.sheet import Sheet

__all__ = ["Sheet", "read_sheet"]
