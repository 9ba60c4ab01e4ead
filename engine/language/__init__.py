"""What a sentence means, as far as the encoders tell, and which language it is in."""
