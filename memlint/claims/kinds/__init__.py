"""The kinds of claim, each with its rules."""

from memlint.claims.kind import Kind
from memlint.claims.kinds import (
    commands,
    copies,
    dependencies,
    inventories,
    lines,
    links,
    names,
    paths,
    tooling,
    trees,
    values,
    versions,
)

MODULES = (links, paths, trees, commands, names, values, versions, dependencies, inventories, lines, copies)
KINDS: tuple[type[Kind], ...] = (
    links.Links,
    paths.Paths,
    trees.Trees,
    commands.Commands,
    tooling.PackageManagers,
    tooling.Flags,
    names.Names,
    names.Tools,
    values.Values,
    versions.Versions,
    dependencies.Dependencies,
    inventories.Lists,
    inventories.Counts,
    lines.Lines,
    copies.Copies,
)
