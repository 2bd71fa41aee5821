"""The renderer in capstone/: its builds, its mysteries, and the judge of both."""
