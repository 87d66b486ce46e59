"""The student's side: fetch or call one of their names, and reply in plain data."""

import fnmatch
import linecache
import sys
import traceback
from types import CodeType, FrameType, FunctionType
from typing import Any

from linlab.grading import plain
from linlab.grading.broadcasting import Flattening
from linlab.grading.symbols import Substitution

Message = dict[str, Any]


def respond(namespace: dict[str, Any], request: Message) -> Message:
    """Answer a request to ``call`` a name with some arguments, or to read its value ``at`` some."""
    answer = namespace.get(request["name"], ...)
    if _is_blank(answer):
        return {"missing": True}
    watch = _Watch(namespace, request["forbidden"])
    try:
        if "call" not in request:
            numbers = Substitution(plain.decode(request["at"]))
            reply = {"value": plain.encode(numbers.into(answer)), "remarks": numbers.remarks}
        elif not callable(answer):
            reply = {"not_callable": True}
        elif request.get("flatten"):
            flattening = Flattening(lambda: _current_line(namespace))
            value = plain.encode(answer(*flattening.watched(plain.decode(request["call"]))))
            reply = {"value": value, "flattened": flattening.line}
        else:
            arguments = plain.decode(request["call"])
            with watch:
                value = plain.encode(answer(*arguments))  # Encoding is what runs a generator.
            reply = {"value": value, "changed": plain.encode(arguments) != request["call"]}
    except (Exception, SystemExit) as error:
        reply = {"error": describe(error, namespace)}
    return {**reply, "called": watch.called, "forbidden": watch.forbidden}


def describe(error: BaseException, namespace: dict[str, Any]) -> Message:
    """An exception, and the last line of the student's own code that led to it."""
    own = [(f, n) for f, n in traceback.walk_tb(error.__traceback__) if f.f_globals is namespace]
    frame, number = own[-1] if own else (None, 0)
    return {
        "type": type(error).__name__,
        "message": str(error)[:300],
        "line": linecache.getline(frame.f_code.co_filename, number).strip()[:200] if frame else "",
        "function": frame.f_code.co_name if frame else "",
        "undefined": (error.name or "") if isinstance(error, NameError) else "",
        "absent_module": (error.name or "?") if isinstance(error, ModuleNotFoundError) else "",
    }


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, dict) and answer:
        return all(value is ... for value in answer.values())
    return answer is ...


def _current_line(namespace: dict[str, Any]) -> str:
    own = ((f, n) for f, n in traceback.walk_stack(sys._getframe()) if f.f_globals is namespace)
    frame, number = next(own, (None, 0))
    return linecache.getline(frame.f_code.co_filename, number).strip()[:200] if frame else ""


class _Watch:
    """Notes which functions run. It sees the code itself, so no alias hides a forbidden one."""

    def __init__(self, namespace: dict[str, Any], patterns: list[str]) -> None:
        self.namespace = namespace
        self.patterns = patterns
        self.forbidden = ""
        self._harmless: set[CodeType] = set()

    @property
    def called(self) -> list[str]:
        functions = ((k, v) for k, v in self.namespace.items() if type(v) is FunctionType)
        return [name for name, function in functions if function.__code__ in self._harmless]

    def __enter__(self) -> None:
        self._outer = sys.gettrace()
        sys.settrace(self._notice)

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._outer)

    def _notice(self, frame: FrameType, _event: str, _argument: Any) -> None:
        code = frame.f_code
        if self.forbidden or code in self._harmless:
            return
        module = str(frame.f_globals.get("__name__"))
        if any(fnmatch.fnmatchcase(f"{module}.{code.co_name}", p) for p in self.patterns):
            if not _importing(frame):
                self.forbidden = f"{module.partition('.')[0]}'s {code.co_name}"
            return
        self._harmless.add(code)


def _importing(frame: FrameType | None) -> bool:
    """Importing a library runs some of its functions, and is no offence."""
    while frame and frame.f_code is not respond.__code__:
        if frame.f_code.co_name == "<module>":
            return True
        frame = frame.f_back
    return False
