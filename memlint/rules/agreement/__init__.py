"""Text that disagrees with other text, or with the calendar."""
