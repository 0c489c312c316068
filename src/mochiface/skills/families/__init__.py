"""The built-in skills, one module for each family. A new module is found without being listed.

The first request imports them all, so a heavy library is imported in the function that needs it.
"""

import importlib
import pkgutil
from functools import cache

from mochiface.skills.declaration import Skill

# "Cancel that" is a plain stop only if no other skill has something to cancel.
_LAST = ("stop", "unable")


@cache
def built_in() -> list[Skill]:
    """Patterns are tried in this order: by module, then as written, and the `_LAST` at the end."""
    names = sorted((each.name for each in pkgutil.iter_modules(__path__)), key=_LAST.__contains__)
    modules = [importlib.import_module(f"{__name__}.{name}") for name in names]
    skills = [
        each for module in modules for each in vars(module).values() if isinstance(each, Skill)
    ]
    return list(dict.fromkeys(skills))
