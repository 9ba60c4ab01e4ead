"""What stands around the screens: sign-in, navigation and notices."""
