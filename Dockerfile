# See docs/deploying.md.
FROM rust:1-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --locked --release -p rti-server -p rtictl -p rti-dis

FROM debian:bookworm-slim
COPY --from=build /src/target/release/rti-server /src/target/release/rtictl \
    /src/target/release/rti-dis /usr/local/bin/
RUN useradd --system --create-home --home-dir /data partita
USER partita
VOLUME /data
# Beyond loopback the daemon starts only with --users or --allow-anonymous.
ENV PARTITA_LISTEN=0.0.0.0:15164 PARTITA_DATA_DIR=/data PARTITA_JOURNAL=true
EXPOSE 15164
HEALTHCHECK CMD ["rtictl", "federations"]
ENTRYPOINT ["rti-server"]
