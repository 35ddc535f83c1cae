"""Memory Privacy Inspector.

The names exported here and the command line are the public interface. Everything else in the package is internal.
"""

from inspector.core.conversation import Span
from inspector.core.errors import InputError, InspectorError, ModelError, WorkspaceError
from inspector.detect import Detector
from inspector.shield import Shield

__all__ = ["Detector", "InputError", "InspectorError", "ModelError", "Shield", "Span", "WorkspaceError"]
