"""A sample office to try the product on."""
