"""Checking a certificate."""

from exactski.files.certificates import verify as verify
