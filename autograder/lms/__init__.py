"""The sheets of Moodle and Canvas, and who is who in them."""
