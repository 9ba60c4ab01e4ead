"""Who is who: which customer a case belongs to, and what of it is somebody else's."""
