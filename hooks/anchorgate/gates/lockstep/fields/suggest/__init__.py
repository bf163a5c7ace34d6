"""The field bindings of `lockstep --suggest`."""
