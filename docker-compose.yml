# Write the three secrets to .env as docs/operations.md shows, then:
#   docker compose up --build --detach --scale worker=4

x-medgist: &medgist
  image: medgist
  build: {context: ., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    redis: {condition: service_healthy}
  logging: &logging
    driver: local  # rotates by itself

x-redis-url: &redis-url redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0

services:
  redis:
    image: redis:7.2-alpine
    restart: unless-stopped
    command: [
      redis-server, --requirepass, "${REDIS_PASSWORD:?set it in .env}", --port, "6379", --dir, /data, --save, "",
      --appendonly, "yes", --appendfsync, always,
      --maxmemory, "${REDIS_MAXMEMORY:-2gb}", --maxmemory-policy, noeviction,
    ]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: ["redis:/data"]
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 2m
    logging: *logging

  worker:
    <<: *medgist
    command: [worker, --concurrency, "${WORKER_CONCURRENCY:-2}"]
    environment:
      MEDGIST_REDIS_URL: *redis-url
    stop_grace_period: 60s
    healthcheck:
      test: [CMD, medgist, doctor, --local-worker]
      interval: 60s
      timeout: 20s
      start_period: 1m

  gateway:
    <<: *medgist
    command: [serve, --port, "8000"]
    environment:
      MEDGIST_REDIS_URL: *redis-url
      MEDGIST_API_KEY: ${MEDGIST_API_KEY:?set it in .env}
    ports: ["${GATEWAY_ADDRESS:-127.0.0.1}:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
      interval: 15s
      timeout: 10s
      start_period: 1m

  prometheus:
    image: prom/prometheus:v2.53.4
    restart: unless-stopped
    volumes: ["./deploy/prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    ports: ["127.0.0.1:9090:9090"]
    logging: *logging

  grafana:
    image: grafana/grafana:11.6.0
    restart: unless-stopped
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/medgist.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ./deploy/grafana/provisioning:/etc/grafana/provisioning:ro
      - ./deploy/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [prometheus]
    logging: *logging

volumes:
  redis:
  prometheus:
  grafana:
