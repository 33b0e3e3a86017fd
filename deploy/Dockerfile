# From the repository's root: docker build -f deploy/Dockerfile -t medgist .
FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv --without-pip /opt/medgist \
 && pip --python /opt/medgist/bin/python install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
RUN useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin medgist
COPY --from=build /opt/medgist /opt/medgist
ENV PATH=/opt/medgist/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    MEDGIST_HOST=0.0.0.0 \
    MEDGIST_LOG_FORMAT=json
# By number, so that Kubernetes can tell that it is not root.
USER 10001
WORKDIR /tmp
EXPOSE 8000
ENTRYPOINT ["medgist"]
CMD ["worker"]
