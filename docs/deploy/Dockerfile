# Build from the project's root: docker build -f docs/deploy/Dockerfile -t countersign .
FROM node:22-bookworm AS build
WORKDIR /app
COPY package.json package-lock.json tsconfig.json ./
COPY src src
RUN npm ci && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /app ./
COPY manifest.yml ./
COPY data data
COPY docs/format.md docs/
RUN install -d -o node -g node -m 0700 /var/lib/countersign
USER node
ENV COUNTERSIGN_HOME=/var/lib/countersign/home XDG_CACHE_HOME=/var/lib/countersign/cache HOST=0.0.0.0 PORT=3000
VOLUME /var/lib/countersign
EXPOSE 3000
HEALTHCHECK --start-period=5m CMD ["node", "-e", "fetch('http://127.0.0.1:3000/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["node", "dist/cli/main.js"]
CMD ["start"]
