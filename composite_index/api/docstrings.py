"""Adds the options to the API's docstrings, from the one place where they are declared."""

import textwrap
from collections.abc import Callable
from typing import Any, TypeVar

from composite_index.spec.options import options_of

Function = TypeVar("Function", bound=Callable[..., Any])

LINE_WIDTH = 100


def with_options_of(command: str) -> Callable[[Function], Function]:
    """Return a decorator that ends a numpydoc docstring with the command's options, apart from those it describes."""

    def document(function: Function) -> Function:
        from inspect import cleandoc

        own_parameters = function.__annotations__
        lines = [cleandoc(function.__doc__ or ""), "", "Other Parameters", "----------------"]
        for option in options_of(command, in_python=True):
            if option.name not in own_parameters:
                lines.append(f"{option.name} : {option.kind.annotation}, optional")
                lines += textwrap.wrap(option.help, LINE_WIDTH, initial_indent="    ", subsequent_indent="    ")
        function.__doc__ = "\n".join(lines)
        return function

    return document
