# See docs/installing.md. Both stages have one release of Debian, as the Java runtime is linked against its libraries.
ARG BASE=debian:bookworm-slim

FROM ${BASE} AS build
RUN apt-get update && apt-get install -y --no-install-recommends openjdk-17-jdk-headless maven
COPY . /source
RUN /source/scripts/package folder /opt/rowhaul

FROM ${BASE}
RUN useradd --uid 10001 --create-home --home-dir /var/lib/rowhaul rowhaul && chmod 755 /var/lib/rowhaul
COPY --from=build /opt/rowhaul /opt/rowhaul
ENV PATH=/opt/rowhaul/bin:$PATH
USER 10001
WORKDIR /var/lib/rowhaul
ENTRYPOINT ["rowhaul"]
CMD ["--help"]
