"""What surrounds every page: the navigation, the sidebar and the style."""
