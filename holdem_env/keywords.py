"""Shows `help()` the keywords of a call that takes them as `**keys: Unpack[SomeTypedDict]`."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar, get_args

_Function = TypeVar("_Function", bound=Callable[..., Any])


class _Unchanged:
    """The default of a key that, left out, keeps the value that the table has."""

    def __repr__(self) -> str:
        return "..."


def spelled_out(
    passed_to: Callable[..., Any] | None = None, **defaults: object
) -> Callable[[_Function], _Function]:
    """Lists each key of the TypedDict in the function's signature, and changes nothing else.

    A key shows its default from `defaults`, or from the call that it is `passed_to`, or else `...`.
    """
    theirs = inspect.signature(passed_to).parameters if passed_to else {}
    defaults = {key: parameter.default for key, parameter in theirs.items()} | defaults

    def decorate(function: _Function) -> _Function:
        signature = inspect.signature(function)
        *named, rest = signature.parameters.values()
        keywords = [
            inspect.Parameter(
                key,
                inspect.Parameter.KEYWORD_ONLY,
                default=defaults.get(key, _Unchanged()),
                annotation=annotation,
            )
            for key, annotation in get_args(rest.annotation)[0].__annotations__.items()
        ]
        vars(function)["__signature__"] = signature.replace(parameters=[*named, *keywords])
        return function

    return decorate
