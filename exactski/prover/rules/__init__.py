"""The rules. Each turns one kind of statement into obligations, from the model's own one-day step."""
