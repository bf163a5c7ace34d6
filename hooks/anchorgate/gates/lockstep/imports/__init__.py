"""Resolves names to declarations in other files of the repository. Each language's module defines a `Resolver`."""
