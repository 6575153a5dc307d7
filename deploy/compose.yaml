# OUTFLANK_TOKEN=$(openssl rand -hex 32) && export OUTFLANK_TOKEN
# docker compose --file deploy/compose.yaml up --build
name: outflank

services:
  outflank:
    build: ..
    deploy:
      replicas: 3
    environment:
      # Without this, each replica would make a token of its own.
      OUTFLANK_TOKEN: "${OUTFLANK_TOKEN:?set it to a secret, which the replicas share}"
      OUTFLANK_BEHIND_PROXY: "true"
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
