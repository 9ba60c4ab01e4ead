"Quality": "Качество"
