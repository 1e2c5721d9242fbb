"""What a grown-up can choose, and the file that holds it."""
