"""What the packages share: argument checks, wording, files and the terminal. None of it is public."""
