"""What every workflow stands on."""

from engine.core.roles import needs
from engine.core.service import Core, Service
