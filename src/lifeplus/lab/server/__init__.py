"""The lab's server. It turns messages into calls on a workbench, and holds no Life logic."""
