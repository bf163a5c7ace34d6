"""Node evaluators that several language definitions share."""
