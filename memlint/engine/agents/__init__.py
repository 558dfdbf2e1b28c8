"""For `agent-hook`: what one conversation of an agent has changed, and which faults come of that."""
