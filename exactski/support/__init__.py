"""What any program needs: errors, progress, processes and plain tables."""
