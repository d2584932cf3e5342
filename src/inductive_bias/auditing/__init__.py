"""Does a classifier take a shortcut on a user's own data? Nothing here imports torch."""
