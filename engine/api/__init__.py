"""The one way into the engine: a module for each area, with its calls and the values that they take and give."""
