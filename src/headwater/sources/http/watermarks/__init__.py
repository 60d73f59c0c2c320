"""The last timestamp and the last ID: how they go out, what they drop, and how they move."""
