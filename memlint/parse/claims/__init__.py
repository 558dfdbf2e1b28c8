"""What a note's sentences claim: paths, commands, dates, and whether they are said of the present."""
