"""One `LanguageDefinition` for each source language that a binding supports."""
