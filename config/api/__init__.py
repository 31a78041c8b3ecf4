"""What every route of the JSON API shares. Each app has its routes in `api`, and `config.urls` lists them."""
