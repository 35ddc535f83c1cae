"""Memory Privacy Inspector.

The names exported here and the command line are the public interface. Everything else in the package is internal.
"""

from inspector.core.errors import InputError, InspectorError, ModelError, WorkspaceError
from inspector.shield import Shield

__all__ = ["InputError", "InspectorError", "ModelError", "Shield", "WorkspaceError"]
