# Two replicas on one PostgreSQL database, behind a load balancer. See docs/operating.md.
name: swfa

services:
  balancer:
    image: haproxy:3.2-alpine
    ports:
      - "127.0.0.1:${SWFA_PORT:-8080}:8080"
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    # The image's own signal waits for every WebSocket to close.
    stop_signal: SIGTERM
    depends_on:
      swfa:
        condition: service_healthy
    restart: unless-stopped

  swfa:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    deploy:
      replicas: 2
    environment:
      SWFA_DATABASE: postgres://swfa@postgres/swfa
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
      SWFA_TOKEN: ${SWFA_TOKEN:?set it to the token that clients must send}
    depends_on:
      postgres:
        condition: service_healthy
    restart: unless-stopped

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: swfa
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to a password for the database}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new volume listens only on a socket.
      test: ["CMD", "pg_isready", "--host=127.0.0.1", "--username=swfa"]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

volumes:
  database:
