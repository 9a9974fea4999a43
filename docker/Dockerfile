# The runtime's C library must be at least as new as the builder's.
ARG BUILDER=rust:1.95-slim-bookworm
ARG RUNTIME=debian:bookworm-slim

FROM ${BUILDER} AS build
WORKDIR /source
COPY . .
RUN cargo install --path . --locked --root /out && mkdir /out/data

FROM ${RUNTIME}
LABEL org.opencontainers.image.title="swfa" \
      org.opencontainers.image.licenses="MIT OR Apache-2.0"
# The slim image has no root certificates, which TLS connections need.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/bin/swfa /usr/local/bin/
COPY LICENSE-MIT LICENSE-APACHE /usr/share/doc/swfa/
# A new volume takes its owner from this folder.
COPY --from=build --chown=10001:10001 /out/data /data

# As a number, so that an orchestrator can tell that it is not root.
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV SWFA_DATABASE=/data/swfa.db SWFA_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["swfa", "health"]
# No shell in between, so SIGTERM reaches the service.
ENTRYPOINT ["swfa"]
CMD ["serve"]
