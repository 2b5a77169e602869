"""One module for each command, named after it. Each holds one record, COMMAND."""
