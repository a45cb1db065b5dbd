"""What the lab works on: a scene that is edited, played and wound back. It knows nothing of the web."""

from lifeplus.lab.workbench.scene import Scene
from lifeplus.lab.workbench.workbench import Workbench

__all__ = ["Scene", "Workbench"]
