"""The kinds of claim, each with its rules."""

from memlint.claims.kind import Kind
from memlint.claims.kinds import commands, links, names, paths, trees, values

MODULES = (links, paths, trees, commands, names, values)
KINDS: tuple[type[Kind], ...] = (
    links.Links,
    paths.Paths,
    trees.Trees,
    commands.Commands,
    names.Names,
    names.Tools,
    values.Values,
)
