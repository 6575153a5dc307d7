ARG BUILD_IMAGE=docker.io/library/rust:1.95-bookworm
ARG RUN_IMAGE=docker.io/library/debian:bookworm-slim

FROM ${BUILD_IMAGE} AS build
WORKDIR /build
COPY Cargo.toml Cargo.lock README.md ./
COPY src src
COPY crates crates
COPY web web
COPY benches benches
COPY examples examples
COPY tests/fifth_game tests/fifth_game
# No target flags: the binary picks its instruction set when it runs.
RUN cargo build --release --locked -p outflank --bin outflank

FROM ${BUILD_IMAGE} AS rust
RUN sysroot=$(rustc --print sysroot) && mkdir -p /rust/bin && cp -a "$sysroot/lib" /rust/ \
    && cp -a "$sysroot/bin/rustc" "$sysroot/bin/cargo" /rust/bin/

# `--target league` builds this variant, which has the tools of every language that a submission may be in.
FROM ${RUN_IMAGE} AS league
RUN apt-get update \
    && apt-get install --yes --no-install-recommends \
        default-jdk-headless g++ golang-go make nodejs python3 \
    && rm -rf /var/lib/apt/lists/*
COPY --from=rust /rust /usr/local/
COPY --from=build /build/target/release/outflank /usr/local/bin/outflank
USER 65532:65532
WORKDIR /class
ENTRYPOINT ["outflank"]

FROM ${RUN_IMAGE}
COPY --from=build /build/target/release/outflank /usr/local/bin/outflank
USER 65532:65532
# On this address the server makes a token and prints it, unless OUTFLANK_TOKEN gives one.
# The port is 8080, unless a host sets PORT.
ENV OUTFLANK_BIND=0.0.0.0
EXPOSE 8080
ENTRYPOINT ["outflank"]
CMD ["serve"]
