"""The parts of an audit report. Each memory system puts its own together from them."""
