"""Exports for other tools."""

from exactski.files.exports import export as export
