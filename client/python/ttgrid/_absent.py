"""What a module says of a name that it lacks."""

from collections.abc import Callable
from typing import NoReturn


def refusal(module: str) -> Callable[[str], NoReturn]:
    """A module's __getattr__."""

    def refuse(name: str) -> NoReturn:
        advice = (
            ". It has only a few of ttnn's names. For all of them, install ttnn, write `import ttnn`, and start the"
            " program with ttgrid-run"
        )
        raise AttributeError(f"module {module!r} has no attribute {name!r}{'' if name.startswith('_') else advice}")

    return refuse
