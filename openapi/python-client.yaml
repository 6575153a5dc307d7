# Settings for openapi-python-client.
literal_enums: true
content_type_overrides:
  image/svg+xml: text/plain
