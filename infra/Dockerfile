# One image for every service. Build it from the repository's root.
FROM node:24-trixie-slim AS portal
WORKDIR /portal
COPY services/portal/rodent_portal/package*.json ./
RUN npm ci --omit=dev --ignore-scripts
COPY services/portal/rodent_portal .
RUN npm run build

FROM python:3.13-slim-trixie AS build
WORKDIR /source
COPY infra/requirements.txt infra/
RUN python -m venv /opt/rodent \
    && /opt/rodent/bin/pip install --no-cache-dir --only-binary :all: -r infra/requirements.txt
COPY . .
RUN /opt/rodent/bin/pip install --no-cache-dir --no-deps . && /opt/rodent/bin/pip check

FROM python:3.13-slim-trixie
# A new volume takes its owner from the image's folder, so each one is made here.
RUN useradd --uid 10001 --create-home rodent \
    && install -d -o rodent -g rodent /var/cache/rodent /backups \
        /secrets/admin \
        /secrets/gateway \
        /secrets/live \
        /secrets/mailpit \
        /secrets/postgres \
        /secrets/redis \
        /secrets/registry \
        /secrets/validation \
        /secrets/weather \
        /secrets/worker
COPY --from=build /opt/rodent /opt/rodent
COPY --from=portal /portal/dist /opt/portal
ENV PATH=/opt/rodent/bin:$PATH RODENT_PORTAL_DIR=/opt/portal \
    NUMBA_CACHE_DIR=/var/cache/rodent PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/rodent
ENTRYPOINT ["rodent-server"]
