"""The application that takes a user from a file to predictions."""
