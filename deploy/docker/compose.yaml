# A coordinator with its database on a volume, and any number of workers, with TLS and a token.
#
#   deploy/docker/build.sh
#   JOB="7x8 --method frontier" docker compose -p leapcount -f deploy/docker/compose.yaml up -d --scale worker=4

x-confined: &confined
  image: ${LEAPCOUNT_IMAGE:-leapcount}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  coordinator:
    <<: *confined
    command: coordinator ${JOB:-}
    environment:
      LEAPCOUNT_DB: /data/db
      LEAPCOUNT_LISTEN: 0.0.0.0:7100
      LEAPCOUNT_PUBLIC_URL: ${PUBLIC_URL:-https://coordinator:7100}
      # This keeps the join command, and so its token, out of the container's log.
      LEAPCOUNT_JSON: "true"
      LEAPCOUNT_LOG_FORMAT: json
      # Docker would start it again for ever. Instead it logs the error once, and is unhealthy.
      LEAPCOUNT_STAY_ON_ERROR: "true"
    volumes: ["database:/data"]
    ports: ["${PUBLISH:-127.0.0.1:7100}:7100"]
    restart: unless-stopped
    healthcheck:
      test: [CMD, leapcount, status, --coordinator, "https://127.0.0.1:7100", --token-file, /data/db/access/operator-token]
      interval: 5s
      start_period: 5m

  # Gives the workers a token, and no sight of the database.
  token:
    <<: *confined
    command: token create --db /coordinator/db --owner compose --out /data/tokens/worker
    volumes: ["database:/coordinator", "tokens:/data/tokens"]
    depends_on:
      coordinator: { condition: service_healthy }

  worker:
    <<: *confined
    command: worker
    environment:
      LEAPCOUNT_COORDINATOR: https://coordinator:7100
      LEAPCOUNT_TOKEN_FILE: /data/tokens/worker
      LEAPCOUNT_LOG_FORMAT: json
      LEAPCOUNT_STAY_ON_ERROR: "true"
    volumes: ["tokens:/data/tokens:ro"]
    cpus: ${WORKER_CPUS:-1}
    # The least weight, so that other containers come first.
    cpu_shares: 2
    mem_limit: ${WORKER_MEMORY:-1g}
    restart: unless-stopped
    depends_on:
      token: { condition: service_completed_successfully }

volumes:
  database:
  tokens:
