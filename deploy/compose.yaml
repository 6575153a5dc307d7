# docker compose --file deploy/compose.yaml up --build
name: outflank

services:
  outflank:
    build: ..
    deploy:
      replicas: 3
    environment:
      # Passed on if it is set.
      OUTFLANK_TOKEN:
    mem_limit: 512m
    read_only: true
    restart: unless-stopped
    stop_grace_period: 30s

  nginx:
    image: nginx:stable
    depends_on: [outflank]
    ports: ["8080:8080"]
    restart: unless-stopped
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro"]
