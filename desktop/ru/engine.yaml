"{cause}": "{cause}"
