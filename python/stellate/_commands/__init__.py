"""The subcommands. Each module has a `register`, which adds its parser and sets `command`."""
