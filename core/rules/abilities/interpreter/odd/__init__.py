"""The few named functions for what fits no other step. Each takes all its targets at once."""

from importlib import import_module
from pkgutil import iter_modules

ODD = {
    name: function
    for module in iter_modules(__path__)
    for name, function in import_module(f".{module.name}", __name__).ODD.items()
}
