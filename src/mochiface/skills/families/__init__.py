"""The built-in skills, one module for each family. A new module is found without being listed.

All are imported at the start, so a heavy library is imported inside the function that needs it.
"""

import importlib
import pkgutil
from functools import cache

from mochiface.skills.context import Service
from mochiface.skills.declaration import Skill

# "Cancel that" is a plain stop only if no other skill has something to cancel.
_LAST = ("stop", "unable")


@cache
def built_in() -> tuple[list[Skill], list[type[Service]]]:
    """Patterns are tried in this order: by module, then as written, and the `_LAST` at the end."""
    names = sorted((each.name for each in pkgutil.iter_modules(__path__)), key=_LAST.__contains__)
    modules = [importlib.import_module(f"{__name__}.{name}") for name in names]
    skills = [
        each for module in modules for each in vars(module).values() if isinstance(each, Skill)
    ]
    services = [each for module in modules for each in getattr(module, "SERVICES", ())]
    return list(dict.fromkeys(skills)), list(dict.fromkeys(services))
