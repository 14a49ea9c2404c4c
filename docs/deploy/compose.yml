# From the project's root, with the Slack and model settings in .env:
#   DOCUMENTS=/srv/policies docker compose -f docs/deploy/compose.yml up -d
name: countersign
services:
  bot:
    build: { context: ../.., dockerfile: docs/deploy/Dockerfile }
    env_file: ../../.env
    environment:
      COUNTERSIGN_HOME: /var/lib/countersign/home
      COUNTERSIGN_DOCS: /documents
      QDRANT_URL: http://qdrant:6333
      # Keeps Qdrant off any proxy in .env. Add other hosts that must be reached directly.
      NO_PROXY: qdrant,localhost,127.0.0.1
    volumes:
      - records:/var/lib/countersign
      - ${DOCUMENTS:?Set DOCUMENTS to the folder of documents}:/documents:ro
    ports: ["127.0.0.1:3000:3000"]
    depends_on: [qdrant]
    restart: unless-stopped
    stop_grace_period: 20s
  qdrant:
    image: qdrant/qdrant:v1.18.0
    environment:
      QDRANT__TELEMETRY_DISABLED: "true"
    volumes: ["index:/qdrant/storage"]
    restart: unless-stopped
volumes:
  records:
  index:
