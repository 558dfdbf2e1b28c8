"""Running the rules: selection, severity, suppression, identity and the comparison of two trees."""
