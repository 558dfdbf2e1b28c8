"""Links, paths, trees and commands that lead nowhere, and files that nothing leads to."""
