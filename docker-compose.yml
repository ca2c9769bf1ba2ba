# The same commands as `make up`, one container each. See docs/operating.md.
name: rodent-lab

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

x-rodent: &rodent
  <<: *confined
  build: {context: ., dockerfile: infra/Dockerfile}
  init: true

x-environment: &environment
  RODENT_SECRETS_DIR: /etc/rodent

x-web-environment: &web-environment
  <<: *environment
  RODENT_HOST: 0.0.0.0

x-check: &check {interval: 5s, timeout: 5s, retries: 5, start_period: 3m}

x-web-check: &web-check
  <<: *check
  test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]

x-done: &done {condition: service_completed_successfully}
x-healthy: &healthy {condition: service_healthy}

services:
  secrets:
    <<: *rodent
    restart: "no"
    network_mode: none
    command: [init-secrets, /secrets]
    volumes:
      - admin-secrets:/secrets/admin
      - gateway-secrets:/secrets/gateway
      - live-secrets:/secrets/live
      - mailpit-secrets:/secrets/mailpit
      - postgres-secrets:/secrets/postgres
      - redis-secrets:/secrets/redis
      - registry-secrets:/secrets/registry
      - validation-secrets:/secrets/validation
      - weather-secrets:/secrets/weather
      - worker-secrets:/secrets/worker

  postgres:
    <<: *confined
    image: postgres:18
    user: postgres
    command: [postgres, -c, jit=off, -c, max_connections=200]
    shm_size: 256mb
    environment: {POSTGRES_PASSWORD_FILE: /etc/rodent/password}
    volumes: ["postgres-secrets:/etc/rodent:ro", "postgres:/var/lib/postgresql"]
    depends_on: {secrets: *done}
    healthcheck:
      <<: *check
      # Over TCP, which the server that makes the first database does not listen on.
      test: [CMD, pg_isready, --host, 127.0.0.1]

  redis:
    <<: *confined
    image: redis:8
    user: redis
    command: [redis-server, /etc/rodent/redis.conf]
    volumes: ["redis-secrets:/etc/rodent:ro", "redis:/data"]
    depends_on: {secrets: *done}
    healthcheck:
      <<: *check
      test: REDISCLI_AUTH=$$(sed -n 's/^requirepass //p' /etc/rodent/redis.conf) redis-cli ping | grep PONG

  mailpit:
    <<: *confined
    image: axllent/mailpit:v1.30
    user: "65534"
    environment: {MP_UI_AUTH_FILE: /etc/rodent/users, MP_DISABLE_VERSION_CHECK: "true"}
    volumes: ["mailpit-secrets:/etc/rodent:ro"]
    depends_on: {secrets: *done}
    healthcheck: {<<: *check, test: [CMD, /mailpit, readyz]}

  # Also for an operator's commands: docker compose run --rm admin backup /backups/lab.zip
  admin:
    <<: *rodent
    restart: "no"
    command: [migrate]
    environment: *environment
    volumes: ["admin-secrets:/etc/rodent:ro", "backups:/backups"]
    depends_on: {postgres: *healthy}

  validation:
    <<: *rodent
    command: [serve, validation]
    environment: *web-environment
    volumes: ["validation-secrets:/etc/rodent:ro"]
    depends_on: {secrets: *done}
    healthcheck: *web-check

  registry:
    <<: *rodent
    command: [serve, registry]
    env_file: [{path: .env, required: false}]
    environment: *web-environment
    volumes: ["registry-secrets:/etc/rodent:ro"]
    depends_on: {admin: *done}
    healthcheck: *web-check

  live:
    <<: *rodent
    command: [serve, live]
    env_file: [{path: .env, required: false}]
    environment: *web-environment
    volumes: ["live-secrets:/etc/rodent:ro", "engine:/var/cache/rodent"]
    depends_on: {admin: *done}
    healthcheck: *web-check

  weather:
    <<: *rodent
    command: [serve, weather]
    env_file: [{path: .env, required: false}]
    environment: *web-environment
    volumes: ["weather-secrets:/etc/rodent:ro"]
    depends_on: {secrets: *done}
    healthcheck: *web-check

  worker:
    <<: *rodent
    command: [serve, worker]
    environment:
      <<: *environment
      RODENT_READY_FILE: /tmp/ready
      RODENT_CONCURRENCY: ${RODENT_CONCURRENCY:-}
    volumes: ["worker-secrets:/etc/rodent:ro", "engine:/var/cache/rodent"]
    depends_on: {admin: *done, redis: *healthy}
    healthcheck: {<<: *check, test: "find /tmp/ready -mmin -0.5 | grep ready"}

  gateway:
    <<: *rodent
    command: [serve, gateway]
    env_file: [{path: .env, required: false}]
    environment:
      <<: *web-environment
      RODENT_VALIDATION_URL: http://validation:8000
      RODENT_REGISTRY_URL: http://registry:8000
      RODENT_LIVE_URL: http://live:8000
      RODENT_WEATHER_URL: http://weather:8000
      RODENT_PUBLIC_URL: ${RODENT_PUBLIC_URL:-http://127.0.0.1:8000}
      RODENT_SMTP_URL: ${RODENT_SMTP_URL:-smtp://mailpit:1025}
    ports: ["${PUBLISH_AT:-127.0.0.1:8000}:8000"]
    volumes: ["gateway-secrets:/etc/rodent:ro", "engine:/var/cache/rodent"]
    depends_on: {admin: *done, redis: *healthy, mailpit: *healthy, validation: *healthy}
    healthcheck: *web-check

volumes:
  admin-secrets:
  gateway-secrets:
  live-secrets:
  mailpit-secrets:
  postgres-secrets:
  redis-secrets:
  registry-secrets:
  validation-secrets:
  weather-secrets:
  worker-secrets:
  backups:
  engine:
  postgres:
  redis:
