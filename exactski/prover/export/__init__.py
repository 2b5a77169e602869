"""What only prints: statements in words, the report, the appendix, and files for other tools."""
