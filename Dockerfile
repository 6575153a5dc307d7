ARG BUILD_IMAGE=docker.io/library/rust:1.95-bookworm
ARG RUN_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
COPY Cargo.toml Cargo.lock README.md ./
COPY src src
COPY templates templates
COPY web web
COPY benches benches
COPY examples examples
# No target flags: the binary picks its instruction set when it runs.
RUN cargo build --release --locked --bin outflank

FROM ${RUN_IMAGE}
COPY --from=build /build/target/release/outflank /usr/local/bin/outflank
USER 65532:65532
ENV OUTFLANK_BIND=0.0.0.0:8080
EXPOSE 8080
ENTRYPOINT ["outflank"]
CMD ["serve"]
