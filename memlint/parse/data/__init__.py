"""JSON, YAML and manifests, with positions."""
