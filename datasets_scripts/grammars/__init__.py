"""The grammars of the built-in pairs."""
