"""What rules and memory systems share: stores, projects, references, rules, faults and changes."""
