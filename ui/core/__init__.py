"""What all of the app builds on: the user, the view, the URL and safe text."""
