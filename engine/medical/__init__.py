"""Tells medical text from front-desk text, and raises alarms."""

from engine.medical.assessor import Assessment, Assessor

__all__ = ["Assessment", "Assessor"]
